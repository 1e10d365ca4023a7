;; A compare-exchange lock around a plain counter. The lock is held while it is odd, and each
;; taking and each release adds one, so that no value is written twice. A round is one attempt.

(global $guess (mut i64) (i64.const 0))  ;; what the lock will be when it is next free

(func $round
  (local $old i64)
  (local.set $old (call {cmpxchg}
    (global.get $lock) (global.get $guess) (i64.add (global.get $guess) (i64.const 1))))
  (if (i64.eq (local.get $old) (global.get $guess))
    (then (call $count_and_release) (return)))
  (global.set $guess (i64.and (i64.add (local.get $old) (i64.const 1)) (i64.const -2)))
  (if (i64.eqz (global.get $rounds)) (then (call $arrive (global.get $contended))))
  (if (i64.ne (local.get $old) (global.get $guess))
    (then (drop (call {wait} (global.get $lock) (local.get $old))))))

(func $count_and_release
  (local $count i64)
  (local.set $count (call {plain_load} (global.get $counter)))
  ;; Linger at first, and now and then, so that others really wait even on a single core.
  (if (i64.eqz (global.get $rounds))
    (then (call $meet (global.get $contended)) (call $nap (i32.const 5000))))
  (if (i32.eqz (call $below (i32.const 256))) (then (call $nap (i32.const 20))))
  (call {plain_store} (global.get $counter) (i64.add (local.get $count) (i64.const 1)))
  (global.set $guess (i64.add (global.get $guess) (i64.const 2)))
  (call {store} (global.get $lock) (global.get $guess))
  (drop (call {notify} (global.get $lock) (i64.const 1))))

;; This thread may have been woken to take the lock; if it won't, another must.
(func $leave (drop (call {notify} (global.get $lock) (i64.const 1))))
