;; In each round, the threads of a pair race on a fresh cell. One owns its two lowest bits and the
;; other its two highest. Each takes its bits through 11, 10 and 01, so no value comes back.

(func $round
  (local $at i32) (local $low i64) (local $both i64) (local $left i64)
  (local.set $at (call $cell_at (call $cell_of_round)))
  (local.set $low (i64.shl (i64.const 1) (i64.extend_i32_u (i32.mul
    (i32.and (global.get $thread) (i32.const 1)) (i32.sub (global.get $width) (i32.const 2))))))
  (local.set $both (i64.mul (local.get $low) (i64.const 3)))
  (call $keep_pace)
  (drop (call {or} (local.get $at) (local.get $both)))
  (local.set $left
    (i64.xor (call {and} (local.get $at) (i64.xor (local.get $low) (i64.const -1))) (local.get $low)))
  (drop (call {cmpxchg}
    (local.get $at) (local.get $left) (i64.xor (local.get $left) (local.get $both)))))
