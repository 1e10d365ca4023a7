;; Random opcodes of every width. The table has a row for each family, in the order load, store,
;; cmpxchg and the other operators, and a column for each of seven sizes. The menu has 64 rows to
;; draw from: a size, and the start, cell size and length of the array for it.

(type $load (func (param i32) (result i64)))
(type $store (func (param i32 i64)))
(type $operator (func (param i32 i64) (result i64)))
(type $cmpxchg (func (param i32 i64 i64) (result i64)))
(table funcref (elem {every_opcode}))

(func $round
  (local $row i32) (local $roll i32) (local $cell i32)
  (if (i64.eqz (global.get $rounds)) (then (call $try_every_opcode)))
  (local.set $row (call $menu_row (call $below (i32.const 64))))
  ;; A narrow cell soon runs out of new values, so the four in use slide along the array.
  (local.set $cell (i32.add (call $below (i32.const 4)) (i32.wrap_i64 (i64.div_u
    (i64.mul (global.get $rounds) (i64.load32_u offset=12 (local.get $row)))
    (i64.extend_i32_u (global.get $quota))))))
  (local.set $roll (call $below (i32.const 16)))
  (if (i32.eq (local.get $roll) (i32.const 15)) (then (call {fence}) (return)))
  (call $run
    (select (local.get $roll) (i32.and (local.get $roll) (i32.const 1))
            (i32.lt_u (local.get $roll) (i32.const 9)))
    (local.get $row)
    (i32.add (local.get $cell) (i32.const 63))))

;; However short the run, all threads try each opcode, on one of the first 63 cells.
(func $try_every_opcode
  (local $opcode i32) (local $family i32) (local $row i32)
  (loop $trying
    (local.set $family (i32.div_u (local.get $opcode) (i32.const 7)))
    (local.set $row (call $menu_row (i32.rem_u (local.get $opcode) (i32.const 7))))
    (call $run (i32.const 1) (local.get $row) (local.get $opcode))
    (call $run (local.get $family) (local.get $row) (local.get $opcode))
    (local.set $opcode (i32.add (local.get $opcode) (i32.const 1)))
    (br_if $trying (i32.lt_u (local.get $opcode) (i32.const 63)))))

(func $menu_row (param $index i32) (result i32)
  (i32.add (global.get $menu) (i32.shl (local.get $index) (i32.const 4))))

(func $run (param $family i32) (param $row i32) (param $cell i32)
  (local $at i32) (local $size i32) (local $opcode i32)
  (local.set $at (i32.add (i32.load offset=4 (local.get $row))
                          (i32.mul (local.get $cell) (i32.load offset=8 (local.get $row)))))
  (local.set $size (i32.load (local.get $row)))
  (local.set $opcode (i32.add (i32.mul (local.get $family) (i32.const 7)) (local.get $size)))
  (block $operator (block $cmpxchg (block $store (block $load
    (br_table $load $store $cmpxchg $operator (local.get $family)))
    (drop (call_indirect (type $load) (local.get $at) (local.get $opcode)))
    (return))
    (call_indirect (type $store) (local.get $at) (call $random) (local.get $opcode))
    (return))
    (drop (call_indirect (type $cmpxchg) (local.get $at)
      (call_indirect (type $load) (local.get $at) (local.get $size))
      (call $random) (local.get $opcode)))
    (return))
  (drop (call_indirect (type $operator) (local.get $at) (call $random) (local.get $opcode))))
