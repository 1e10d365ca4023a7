;; Each thread flips random bits of one cell.
(func $round (drop (call {xor} (global.get $bits) (call $random))))
