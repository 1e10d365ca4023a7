;; Prints the threads' logs as trace text, once they have ended.

(global $pen (mut i32) (i32.const 0))  ;; how much of the page is filled

(func $print_trace (param $hung i32)
  (local $thread i32) (local $entry i32) (local $end i32)
  (call $put_text (global.get $title))
  (loop $threads
    (local.set $entry (call $log_of (local.get $thread)))
    (local.set $end (i32.atomic.load (call $desk_of (local.get $thread))))
    (loop $entries
      (if (i32.lt_u (local.get $entry) (local.get $end))
        (then
          (call $put_entry (local.get $thread) (local.get $entry))
          (if (i32.gt_u (global.get $pen) (global.get $page_bytes))
            (then (call $flush (i32.const 1))))
          (local.set $entry (i32.add (local.get $entry) (i32.const 32)))
          (br $entries))))
    (local.set $thread (i32.add (local.get $thread) (i32.const 1)))
    (br_if $threads (i32.lt_u (local.get $thread) (global.get $threads))))
  (if (local.get $hung) (then (call $put_text (global.get $hung_note))))
  (call $flush (i32.const 1)))

(func $print_complaint
  (call $put_text (global.get $complaint))
  (call $flush (i32.const 2)))

;; Copy the entry's form, with its thread for T, location for X, operands for A and B, result for R.
(func $put_entry (param $thread i32) (param $entry i32)
  (local $form i32) (local $letter i32)
  (local.set $form (i32.load (local.get $entry)))
  (loop $letters
    (local.set $letter (i32.load8_u (local.get $form)))
    (local.set $form (i32.add (local.get $form) (i32.const 1)))
    (if (i32.eqz (local.get $letter)) (then (return)))
    (if (i32.ge_u (i32.sub (local.get $letter) (i32.const 0x41)) (i32.const 26))
      (then (call $put (local.get $letter)) (br $letters)))
    (if (i32.eq (local.get $letter) (i32.const 0x54 (; T ;)))
      (then (call $put_decimal (local.get $thread))))
    (if (i32.eq (local.get $letter) (i32.const 0x58 (; X ;)))
      (then (call $put_location (i32.load offset=4 (local.get $entry)))))
    (if (i32.eq (local.get $letter) (i32.const 0x41 (; A ;)))
      (then (call $put_value (i64.load offset=8 (local.get $entry)))))
    (if (i32.eq (local.get $letter) (i32.const 0x42 (; B ;)))
      (then (call $put_value (i64.load offset=16 (local.get $entry)))))
    (if (i32.eq (local.get $letter) (i32.const 0x52 (; R ;)))
      (then (call $put_value (i64.load offset=24 (local.get $entry)))))
    (br $letters)))

;; The directory lists each array of locations: its start, end, cell size (0 for one cell) and name.
(func $put_location (param $at i32)
  (local $row i32)
  (local.set $row (global.get $directory))
  (loop $searching
    (if (i32.ge_u (local.get $at) (i32.load offset=4 (local.get $row)))
      (then (local.set $row (i32.add (local.get $row) (i32.const 16))) (br $searching))))
  (call $put_text (i32.load offset=12 (local.get $row)))
  (if (i32.load offset=8 (local.get $row))
    (then (call $put_decimal (i32.div_u (i32.sub (local.get $at) (i32.load (local.get $row)))
                                        (i32.load offset=8 (local.get $row)))))))

(func $put_value (param $value i64)
  (local $shift i64)
  (if (i64.le_u (local.get $value) (i64.const 0xffffffff))
    (then (call $put_decimal (i32.wrap_i64 (local.get $value))) (return)))
  (call $put (i32.const 0x30 (; 0 ;)))
  (call $put (i32.const 0x78 (; x ;)))
  (local.set $shift (i64.const 64))
  (loop $digits
    (local.set $shift (i64.sub (local.get $shift) (i64.const 4)))
    (call $put_digit
      (i32.and (i32.wrap_i64 (i64.shr_u (local.get $value) (local.get $shift))) (i32.const 15)))
    (br_if $digits (i64.ne (local.get $shift) (i64.const 0)))))

(func $put_decimal (param $number i32)
  (if (i32.ge_u (local.get $number) (i32.const 10))
    (then (call $put_decimal (i32.div_u (local.get $number) (i32.const 10)))))
  (call $put_digit (i32.rem_u (local.get $number) (i32.const 10))))

(func $put_digit (param $digit i32)
  (call $put (i32.load8_u (i32.add (global.get $digits) (local.get $digit)))))

(func $put_text (param $text i32)
  (loop $letters
    (if (i32.load8_u (local.get $text))
      (then
        (call $put (i32.load8_u (local.get $text)))
        (local.set $text (i32.add (local.get $text) (i32.const 1)))
        (br $letters)))))

(func $put (param $letter i32)
  (i32.store8 (i32.add (global.get $page) (global.get $pen)) (local.get $letter))
  (global.set $pen (i32.add (global.get $pen) (i32.const 1))))

(func $flush (param $file i32)
  (local $sent i32)
  (loop $sending
    (i32.store (global.get $iovec) (i32.add (global.get $page) (local.get $sent)))
    (i32.store offset=4 (global.get $iovec) (i32.sub (global.get $pen) (local.get $sent)))
    (if (call $fd_write (local.get $file) (global.get $iovec) (i32.const 1) (global.get $written))
      (then (call $proc_exit (i32.const 2))))
    (local.set $sent (i32.add (local.get $sent) (i32.load (global.get $written))))
    (br_if $sending (i32.lt_u (local.get $sent) (global.get $pen))))
  (global.set $pen (i32.const 0)))
