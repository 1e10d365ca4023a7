;; Random loads, stores, exchanges and fences, within what the Axe checker accepts: few locations,
;; and values that are small and written once.
(func $round
  (local $at i32) (local $roll i32)
  (local.set $at (call $v_at (call $below (global.get $v_cells))))
  (local.set $roll (call $below (i32.const 16)))
  (if (i32.lt_u (local.get $roll) (i32.const 7))
    (then (drop (call {get} (local.get $at))) (return)))
  (if (i32.lt_u (local.get $roll) (i32.const 13))
    (then (call {set} (local.get $at) (call $token)) (return)))
  (if (i32.lt_u (local.get $roll) (i32.const 15))
    (then (drop (call {swap} (local.get $at) (call $token))) (return)))
  (call {fence}))
