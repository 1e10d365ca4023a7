;; Each thread swaps values of its own into one cell.
(func $round (drop (call {xchg} (global.get $cell) (call $token))))
