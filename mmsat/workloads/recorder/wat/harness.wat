;; What every workload runs in: a WASI program that starts the threads, watches them, and prints
;; their logs. A workload supplies $round and $leave; assembly.py, the opcodes and the constants.

(global $thread (mut i32) (i32.const 0))
(global $desk (mut i32) (i32.const 0))  ;; where this thread keeps the cells below
(global $rounds (mut i64) (i64.const 0))
(global $dice (mut i64) (i64.const 0))

;; A desk has the end of the thread's log (offset 0), its pulse (4), the address that it last waited
;; on (8), a cell to nap on (12) and its rounds (64). Only its thread writes to it.
(func $desk_of (param $thread i32) (result i32)
  (i32.add (global.get $desks) (i32.shl (local.get $thread) (i32.const 7))))

(func $log_of (param $thread i32) (result i32)
  (i32.add (global.get $logs) (i32.mul (local.get $thread) (global.get $log_bytes))))

;; The main thread

(func (export "_start")
  (local $thread i32)
  (memory.init $constants (global.get $constants_at) (i32.const 0) (global.get $constant_bytes))
  (global.set $desk (call $desk_of (global.get $threads)))
  (loop $spawning
    (i32.store (call $desk_of (local.get $thread)) (call $log_of (local.get $thread)))
    (if (i32.lt_s (call $thread_spawn (local.get $thread)) (i32.const 0))
      (then (call $give_up)))
    (local.set $thread (i32.add (local.get $thread) (i32.const 1)))
    (br_if $spawning (i32.lt_u (local.get $thread) (global.get $threads))))
  (if (i32.eqz (call $watch (global.get $started) (global.get $ticks_to_start)))
    (then (call $give_up)))
  (if (i32.eqz (call $watch (global.get $finished) (global.get $patient_ticks)))
    (then (call $end_hung_run)))
  (call $print_trace (call $stopped))
  (call $proc_exit (i32.const 0)))

(func $give_up
  (i32.atomic.store (global.get $stop) (i32.const 1))
  (call $print_complaint)
  (call $proc_exit (i32.const 2)))

;; Whether all threads are counted at $tally before $patience ticks pass without a pulse.
;; Ticks, unlike a clock, stand still while the whole process does.
(func $watch (param $tally i32) (param $patience i32) (result i32)
  (local $idle i32) (local $before i32)
  (loop $ticking
    (if (call $all_arrived (local.get $tally)) (then (return (i32.const 1))))
    (local.set $before (call $all_pulses))
    (call $nap (global.get $tick_microseconds))
    (local.set $idle (select (i32.add (local.get $idle) (i32.const 1)) (i32.const 0)
                             (i32.eq (call $all_pulses) (local.get $before))))
    (br_if $ticking (i32.lt_u (local.get $idle) (local.get $patience))))
  (i32.const 0))

(func $all_pulses (result i32)
  (local $thread i32) (local $sum i32)
  (loop $adding
    (local.set $sum
      (i32.add (local.get $sum) (i32.atomic.load offset=4 (call $desk_of (local.get $thread)))))
    (local.set $thread (i32.add (local.get $thread) (i32.const 1)))
    (br_if $adding (i32.lt_u (local.get $thread) (global.get $threads))))
  (local.get $sum))

(func $end_hung_run
  (local $thread i32)
  (i32.atomic.store (global.get $stop) (i32.const 1))
  (loop $releasing
    (drop (memory.atomic.notify
      (i32.atomic.load offset=8 (call $desk_of (local.get $thread))) (i32.const -1)))
    (local.set $thread (i32.add (local.get $thread) (i32.const 1)))
    (br_if $releasing (i32.lt_u (local.get $thread) (global.get $threads))))
  (drop (call $watch (global.get $finished) (global.get $patient_ticks))))

;; The other threads

(func (export "wasi_thread_start") (param $id i32) (param $thread i32)
  (local $full i32)
  (global.set $thread (local.get $thread))
  (global.set $desk (call $desk_of (local.get $thread)))
  (global.set $dice (i64.xor (global.get $seed)
                             (i64.shl (i64.extend_i32_u (local.get $thread)) (i64.const 56))))
  (local.set $full (i32.add (call $log_of (local.get $thread))
                            (i32.shl (global.get $quota) (i32.const 5))))
  ;; A page fault in the middle of the run would act as a fence.
  (memory.fill (call $log_of (local.get $thread)) (i32.const 0) (global.get $log_bytes))
  (call $meet (global.get $started))
  (call $await_company (i32.const 0x800000))
  (loop $working
    (if (i32.eqz (call $stopped))
      (then
        (call $round)
        (global.set $rounds (i64.add (global.get $rounds) (i64.const 1)))
        (i64.store offset=64 (global.get $desk) (global.get $rounds))
        (call $pulse)
        ;; Where threads outnumber cores, they would otherwise run one after another.
        (if (i32.eqz (call $below (i32.const 4096)))
          (then (call $nap (i32.const 20)) (call $await_company (i32.const 0x20000))))
        (br_if $working (i32.lt_u (call $log_end) (local.get $full))))))
  (call $leave)
  (call $arrive (global.get $finished)))

;; Add an entry of 32 bytes to this thread's log. A form is a line, with letters for the rest.
(func $log (param $form i32) (param $at i32) (param $a i64) (param $b i64) (param $result i64)
  (local $entry i32)
  (local.set $entry (call $log_end))
  (i32.store (local.get $entry) (local.get $form))
  (i32.store offset=4 (local.get $entry) (local.get $at))
  (i64.store offset=8 (local.get $entry) (local.get $a))
  (i64.store offset=16 (local.get $entry) (local.get $b))
  (i64.store offset=24 (local.get $entry) (local.get $result))
  (call $cut_log (i32.add (local.get $entry) (i32.const 32))))

(func $log_end (result i32) (i32.load (global.get $desk)))

(func $cut_log (param $end i32) (i32.store (global.get $desk) (local.get $end)))

(func $forget_last_entry (call $cut_log (i32.sub (call $log_end) (i32.const 32))))

(func $stopped (result i32) (i32.atomic.load (global.get $stop)))

(func $nap (param $microseconds i32)
  (drop (memory.atomic.wait32 offset=12 (global.get $desk) (i32.const 0)
    (i64.mul (i64.extend_i32_u (local.get $microseconds)) (i64.const 1000)))))

;; Spin until another thread is running at this very moment, or for about $cost loads. A thread
;; can run thousands of rounds in less time than it takes to wake the next one.
(func $await_company (param $cost i32)
  (local $expected i32) (local $surprises i32)
  (loop $spinning
    (local.set $expected (i32.add (call $all_pulses) (i32.const 1)))
    (call $pulse)
    (local.set $surprises
      (i32.add (local.get $surprises) (i32.ne (call $all_pulses) (local.get $expected))))
    (local.set $cost (i32.sub (local.get $cost) (i32.shl (global.get $threads) (i32.const 1))))
    (br_if $spinning (i32.and (i32.lt_u (local.get $surprises) (i32.const 32))
                              (i32.gt_s (local.get $cost) (i32.const 0))))))

(func $pulse
  (i32.store offset=4 (global.get $desk)
    (i32.add (i32.load offset=4 (global.get $desk)) (i32.const 1))))

(func $pair (result i32) (i32.shr_u (global.get $thread) (i32.const 1)))

(func $cell_of_round (result i32)  ;; an index that only this pair has, in this round
  (i32.add (i32.mul (call $pair) (global.get $quota)) (i32.wrap_i64 (global.get $rounds))))

(func $partner (result i32) (i32.xor (global.get $thread) (i32.const 1)))

;; Give the partner a moment to reach this round; only a moment, as it may have no core.
;; This only reads, so it drains no store buffer.
(func $keep_pace
  (local $spins i32)
  (loop $spinning
    (local.set $spins (i32.add (local.get $spins) (i32.const 1)))
    (br_if $spinning (i32.and
      (i64.lt_u (i64.atomic.load offset=64 (call $desk_of (call $partner))) (global.get $rounds))
      (i32.lt_u (local.get $spins) (i32.const 512))))))

;; Barriers, each good for one use.

(func $arrive (param $tally i32) (drop (i32.atomic.rmw.add (local.get $tally) (i32.const 1))))

(func $all_arrived (param $tally i32) (result i32)
  (i32.ge_u (i32.atomic.load (local.get $tally)) (global.get $threads)))

(func $meet (param $tally i32)
  (local $spins i32)
  (if (call $all_arrived (local.get $tally)) (then (return)))
  (call $arrive (local.get $tally))
  (loop $spinning
    (local.set $spins (i32.add (local.get $spins) (i32.const 1)))
    (if (i32.eqz (i32.and (local.get $spins) (i32.const 0xffff))) (then (call $nap (i32.const 20))))
    (br_if $spinning (i32.eqz (i32.or (call $all_arrived (local.get $tally)) (call $stopped))))))

;; Values

;; Steele, Lea and Flood's SplitMix64.
(func $random (result i64)
  (local $z i64)
  (global.set $dice (i64.add (global.get $dice) (i64.const 0x9e3779b97f4a7c15)))
  (local.set $z (i64.mul (i64.xor (global.get $dice) (i64.shr_u (global.get $dice) (i64.const 30)))
                         (i64.const 0xbf58476d1ce4e5b9)))
  (local.set $z (i64.mul (i64.xor (local.get $z) (i64.shr_u (local.get $z) (i64.const 27)))
                         (i64.const 0x94d049bb133111eb)))
  (i64.xor (local.get $z) (i64.shr_u (local.get $z) (i64.const 31))))

(func $below (param $limit i32) (result i32)
  (i32.rem_u (i32.wrap_i64 (call $random)) (local.get $limit)))

;; A number above 0 that belongs to this thread and round alone.
(func $token (result i64)
  (i64.add (i64.mul (global.get $rounds) (i64.extend_i32_u (global.get $threads)))
           (i64.extend_i32_u (i32.add (global.get $thread) (i32.const 1)))))
