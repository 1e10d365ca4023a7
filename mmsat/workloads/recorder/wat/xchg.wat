;; Each thread swaps random values into one cell.
(func $round (drop (call {xchg} (global.get $cell) (call $random))))
