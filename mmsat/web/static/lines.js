// Makes the line numbers in an answer lead to their lines.
const MENTION = /\b[Ll]ines? \d+(?:(?:,| and| or| to) \d+)*/g;

export function linkLines(section) {
  for (const part of section.querySelectorAll(".proof li, .core th, .core td + td, p, figcaption > div")) {
    for (const node of [...part.childNodes].filter((each) => each.nodeType === Node.TEXT_NODE)) {
      node.replaceWith(...linked(node.data));
    }
  }
  // In a picture, an event's box opens with its line.
  for (const text of section.querySelectorAll("g > title ~ text:first-of-type")) {
    if (/^\d+$/.test(text.textContent)) text.parentNode.dataset.line = text.textContent;
  }
}

function* linked(text) {
  let done = 0;
  for (const mention of text.matchAll(MENTION)) {
    for (const number of mention[0].matchAll(/(?:^\D+)?(\d+)/g)) {
      const link = Object.assign(document.createElement("a"), { href: "#", textContent: number[0] });
      link.dataset.line = number[1];
      yield* [text.slice(done, mention.index + number.index), link];
      done = mention.index + number.index + number[0].length;
    }
  }
  yield text.slice(done);
}
