;; Peterson's lock around a plain counter, for each pair of threads. A flag is up while it is odd,
;; and the lowest bit of the turn says who gave way; the other bits keep the values apart.

(func $round
  (local $counter i32) (local $up i64) (local $gave_way i64) (local $spins i32)
  (local.set $up (i64.add (i64.shl (global.get $rounds) (i64.const 1)) (i64.const 1)))
  (local.set $gave_way (call $token))
  (call $keep_pace)
  (call {set} (call $flag_at (global.get $thread)) (local.get $up))
  (call {set} (call $turn_at (call $pair)) (local.get $gave_way))
  (local.set $spins (call $await_turn (local.get $gave_way)))
  (if (call $stopped) (then (return)))

  (local.set $counter (call $counter_at (call $pair)))
  (call {plain_store} (local.get $counter)
    (i64.add (call {plain_load} (local.get $counter)) (i64.const 1)))
  (call {set} (call $flag_at (global.get $thread)) (i64.add (local.get $up) (i64.const 1)))
  ;; Two threads on one core would now hand the lock back and forth, with a nap each time.
  (if (i32.gt_u (local.get $spins) (i32.const 1024))
    (then (call $nap (call $below (i32.const 1000))))))

;; Spin, and return how often. The log keeps only the first try and the last: leaving out reads
;; never makes a trace inconsistent, and a spin has no bound while the other thread has no core.
(func $await_turn (param $gave_way i64) (result i32)
  (local $spins i32) (local $kept i32)
  (loop $spinning
    (if (call $must_wait (local.get $gave_way))
      (then
        (if (local.get $spins)
          (then (call $cut_log (local.get $kept)))
          (else (local.set $kept (call $log_end))))
        (local.set $spins (i32.add (local.get $spins) (i32.const 1)))
        (if (i32.gt_u (local.get $spins) (i32.const 1024)) (then (call $nap (i32.const 20))))
        (br_if $spinning (i32.eqz (call $stopped))))))
  (local.get $spins))

(func $must_wait (param $gave_way i64) (result i32)
  (if (result i32) (call $odd (call {get} (call $flag_at (call $partner))))
    (then (i32.eq (call $odd (call {get} (call $turn_at (call $pair))))
                  (call $odd (local.get $gave_way))))
    (else (i32.const 0))))

(func $odd (param $value i64) (result i32)
  (i32.and (i32.wrap_i64 (local.get $value)) (i32.const 1)))
