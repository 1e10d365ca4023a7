;; In each round, one thread of a pair writes x and reads y, while the other writes y and reads x.
;; Every round has fresh cells, so that two reads of 0 are a whole proof with their two writes.

(func $round
  (local $x i32) (local $y i32) (local $second i32)
  (local.set $x (call $x_at (call $cell_of_round)))
  (local.set $y (call $y_at (call $cell_of_round)))
  (local.set $second (i32.and (global.get $thread) (i32.const 1)))
  (call $keep_pace)
  (call {set} (select (local.get $y) (local.get $x) (local.get $second)) (i64.const 1))
  (drop (call {get} (select (local.get $x) (local.get $y) (local.get $second)))))
