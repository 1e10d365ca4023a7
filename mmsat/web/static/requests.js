// Questions to the server, each kind one at a time.
const RETRY_MS = 2000;

export class Channel {
  #isBusy = false;
  #next = null;

  // `section` shows that an answer is awaited.
  constructor(route, section) {
    this.route = route;
    this.section = section;
  }

  // Only the latest question is answered: one that is overtaken never calls `onReply`.
  async ask(question, work, onReply) {
    this.#next = { question, onReply };
    this.section.dataset.work = work;
    if (this.#isBusy) return;
    this.#isBusy = true;
    let asked, reply;
    while (this.#next && this.#next !== asked) {
      asked = this.#next;
      reply = await this.#post(asked.question);
      if (reply.isRefused) {
        this.section.dataset.work = "Waiting for the server…";
        await new Promise((resume) => setTimeout(resume, RETRY_MS * (0.5 + Math.random())));
        asked = null;
      }
    }
    this.#isBusy = false;
    delete this.section.dataset.work;
    this.#next?.onReply(reply);
  }

  forget() {
    this.#next = null;
  }

  async #post(question) {
    try {
      const response = await fetch(this.route, {
        method: "POST",
        headers: { "Content-Type": "application/json" },
        body: JSON.stringify(question),
      });
      if (response.status === 429) return { isRefused: true };
      return await response.json().catch(() => ({ error: response.statusText }));
    } catch {
      return { error: "The server did not answer. Click here to try again." };
    }
  }
}
