;; Builds the Bloom filter of word-filter.ts. Every byte of a repository passes here, so it looks at 64 at a time.
(module
  (import "env" "memory" (memory 1))

  ;; A bit for each of 64 bytes that is an ASCII letter, digit or underscore.
  (func $wordBytes (param $at i32) (result i64)
    (local $bytes v128) (local $found i64) (local $shift i64)
    (loop $quarters
      (local.set $bytes (v128.load (local.get $at)))
      (local.set $found (i64.or (local.get $found) (i64.shl
        (i64.extend_i32_u (i8x16.bitmask (v128.or
          (v128.or
            (i8x16.le_u
              (i8x16.sub (v128.or (local.get $bytes) (i8x16.splat (i32.const 32))) (i8x16.splat (i32.const 97)))
              (i8x16.splat (i32.const 25)))
            (i8x16.le_u (i8x16.sub (local.get $bytes) (i8x16.splat (i32.const 48))) (i8x16.splat (i32.const 9))))
          (i8x16.eq (local.get $bytes) (i8x16.splat (i32.const 95))))))
        (local.get $shift))))
      (local.set $at (i32.add (local.get $at) (i32.const 16)))
      (br_if $quarters (i64.lt_u (local.tee $shift (i64.add (local.get $shift) (i64.const 16))) (i64.const 64))))
    (local.get $found))

  ;; Writes the filter of the text from $at to $stop at address 0. 72 zero bytes must follow the text.
  ;; It returns the 16 bits that chose the slot of the last word.
  (func (export "build") (param $at i32) (param $stop i32) (param $slots i32) (result i32)
    (local $words i64) (local $before i64) (local $carry i64) (local $starts i64) (local $ends i64) (local $hash i64)
    (local $start i32) (local $length i32) (local $choice i32) (local $slot i32) (local $low i32)
    (memory.fill (i32.const 0) (i32.const 0) (i32.shl (local.get $slots) (i32.const 2)))
    (loop $blocks
      (local.set $words (call $wordBytes (local.get $at)))
      (local.set $before (i64.or (i64.shl (local.get $words) (i64.const 1)) (local.get $carry)))
      (local.set $carry (i64.shr_u (local.get $words) (i64.const 63)))
      (local.set $starts (i64.and (local.get $words) (i64.xor (local.get $before) (i64.const -1))))
      (local.set $ends (i64.and (local.get $before) (i64.xor (local.get $words) (i64.const -1))))
      (block $done
        (loop $word
          ;; $start is 0 unless a word is open, as one may be from an earlier block.
          (if (i32.eqz (local.get $start))
            (then
              (br_if $done (i64.eqz (local.get $starts)))
              (local.set $start (i32.add (local.get $at) (i32.wrap_i64 (i64.ctz (local.get $starts)))))
              (local.set $starts (i64.and (local.get $starts) (i64.sub (local.get $starts) (i64.const 1))))))
          (br_if $done (i64.eqz (local.get $ends)))
          (local.set $length
            (i32.sub (i32.add (local.get $at) (i32.wrap_i64 (i64.ctz (local.get $ends)))) (local.get $start)))
          (local.set $ends (i64.and (local.get $ends) (i64.sub (local.get $ends) (i64.const 1))))

          ;; A short word is hashed whole. A long one is hashed by its length and its first, middle and last 8 bytes.
          (local.set $hash (i64.mul (i64.const 0x9e3779b97f4a7c15) (select
            (i64.and (i64.load (local.get $start)) (i64.shr_u
              (i64.const -1)
              (i64.extend_i32_u (i32.sub (i32.const 64) (i32.shl (local.get $length) (i32.const 3))))))
            (i64.add
              (i64.add (i64.load (local.get $start)) (i64.extend_i32_u (local.get $length)))
              (i64.xor
                (i64.rotl
                  (i64.load (i32.add (local.get $start) (i32.sub (i32.shr_u (local.get $length) (i32.const 1)) (i32.const 4))))
                  (i64.const 21))
                (i64.rotl
                  (i64.load (i32.add (local.get $start) (i32.sub (local.get $length) (i32.const 8))))
                  (i64.const 43))))
            (i32.le_u (local.get $length) (i32.const 8)))))
          (local.set $hash (i64.mul
            (i64.xor (local.get $hash) (i64.shr_u (local.get $hash) (i64.const 32)))
            (i64.const 0xd6e8feb86659fd93)))

          (local.set $choice (i32.wrap_i64 (i64.shr_u (local.get $hash) (i64.const 48))))
          (local.set $low (i32.wrap_i64 (i64.shr_u (local.get $hash) (i64.const 28))))
          (local.set $slot
            (i32.shl (i32.shr_u (i32.mul (local.get $choice) (local.get $slots)) (i32.const 16)) (i32.const 2)))
          (i32.store (local.get $slot) (i32.or (i32.load (local.get $slot)) (i32.or
            (i32.or
              (i32.shl (i32.const 1) (local.get $low))
              (i32.shl (i32.const 1) (i32.shr_u (local.get $low) (i32.const 5))))
            (i32.or
              (i32.shl (i32.const 1) (i32.shr_u (local.get $low) (i32.const 10)))
              (i32.shl (i32.const 1) (i32.shr_u (local.get $low) (i32.const 15)))))))
          (local.set $start (i32.const 0))
          (br $word)))
      (br_if $blocks (i32.le_u (local.tee $at (i32.add (local.get $at) (i32.const 64))) (local.get $stop))))
    (local.get $choice)))
