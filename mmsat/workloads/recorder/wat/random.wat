;; Random opcodes of every size, arranged so that no cell is given the same value twice.
;; The table has a row for each family: load, store, cmpxchg, add, sub, and, or, xor, xchg.
;; Its seven columns are the sizes: 64 bits, then two each of 32, 16 and 8.

(type $load (func (param i32) (result i64)))
(type $store (func (param i32 i64)))
(type $operator (func (param i32 i64) (result i64)))
(type $cmpxchg (func (param i32 i64 i64) (result i64)))
(table funcref (elem {every_opcode}))

(global $fresh (mut i32) (i32.const 0))  ;; the next unused byte of this thread's own cells

;; Threads race on wide cells. Narrow cells would repeat their values, and so would `and` and `or`,
;; which may change nothing; so one round in 16 tries any opcode on a cell of the thread's own.
(func $round
  (local $family i32) (local $size i32)
  (if (i64.eqz (global.get $rounds)) (then (call $try_every_opcode)))
  (local.set $family (call $below (i32.const 16)))
  (if (i32.eq (local.get $family) (i32.const 5)) (then (call {fence}) (return)))
  (if (i32.eq (local.get $family) (i32.const 6))
    (then (call $try (call $below (i32.const 9)) (call $below (i32.const 7))) (return)))
  (if (i32.ge_u (local.get $family) (i32.const 9))  ;; more loads and stores
    (then (local.set $family (i32.and (local.get $family) (i32.const 1)))))
  (local.set $size (call $below (i32.const 3)))
  (call $run (local.get $family) (local.get $size)
    (if (result i32) (local.get $size)
      (then (call $word_at (call $below (global.get $word_cells))))
      (else (call $long_at (call $below (global.get $long_cells)))))
    (call $random)))

;; However short the run, it has each opcode.
(func $try_every_opcode
  (local $opcode i32)
  (global.set $fresh (call $own_at
    (i32.mul (global.get $thread) (i32.div_u (global.get $own_cells) (global.get $threads)))))
  (loop $trying
    (call $try (i32.div_u (local.get $opcode) (i32.const 7))
               (i32.rem_u (local.get $opcode) (i32.const 7)))
    (local.set $opcode (i32.add (local.get $opcode) (i32.const 1)))
    (br_if $trying (i32.lt_u (local.get $opcode) (i32.const 63)))))

;; Load, store, run the opcode and load again, on a fresh cell. The first load shows whether the
;; previous opcode spilled out of its cell. What is stored ends in binary 011 and the operand in
;; 110, so that no operator gives 0 or leaves the cell as it was.
(func $try (param $family i32) (param $size i32)
  (local $bytes i32) (local $at i32)
  (local.set $bytes
    (i32.shr_u (i32.const 8) (i32.shr_u (i32.add (local.get $size) (i32.const 1)) (i32.const 1))))
  (local.set $at (i32.and (i32.add (global.get $fresh) (i32.sub (local.get $bytes) (i32.const 1)))
                          (i32.sub (i32.const 0) (local.get $bytes))))
  (global.set $fresh (i32.add (local.get $at) (local.get $bytes)))
  (call $run (i32.const 0) (local.get $size) (local.get $at) (i64.const 0))
  (call $run (i32.const 1) (local.get $size) (local.get $at) (call $ending_in (i64.const 3)))
  (call $run (local.get $family) (local.get $size) (local.get $at) (call $ending_in (i64.const 6)))
  (call $run (i32.const 0) (local.get $size) (local.get $at) (i64.const 0)))

(func $ending_in (param $bits i64) (result i64)
  (i64.or (i64.shl (call $random) (i64.const 3)) (local.get $bits)))

(func $run (param $family i32) (param $size i32) (param $at i32) (param $operand i64)
  (local $opcode i32)
  (local.set $opcode (i32.add (i32.mul (local.get $family) (i32.const 7)) (local.get $size)))
  (block $operator (block $cmpxchg (block $store (block $load
    (br_table $load $store $cmpxchg $operator (local.get $family)))
    (drop (call_indirect (type $load) (local.get $at) (local.get $opcode)))
    (return))
    (call_indirect (type $store) (local.get $at) (local.get $operand) (local.get $opcode))
    (return))
    (drop (call_indirect (type $cmpxchg) (local.get $at)
      (call_indirect (type $load) (local.get $at) (local.get $size))
      (local.get $operand) (local.get $opcode)))
    (return))
  (drop (call_indirect (type $operator) (local.get $at) (local.get $operand) (local.get $opcode))))
