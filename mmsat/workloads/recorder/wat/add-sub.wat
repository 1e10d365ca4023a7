;; Each thread adds to one counter and subtracts from it. Random operands keep its values apart.
(func $round
  (drop (call {add} (global.get $counter) (call $random)))
  (drop (call {sub} (global.get $counter) (call $random))))
