package kernel

import (
	"math"
	"unsafe"
)

// Subtract sets dst to x − y.
func Subtract(dst, x, y []float64) {
	need(len(dst) == len(x) && len(dst) == len(y))
	out, p, q := offset(dst, 0), offset(x, 0), offset(y, 0)
	whole := len(dst) &^ 7
	for n := whole; n > 0; n -= 8 {
		store(out, 0, load(p, 0).Sub(load(q, 0)))
		store(out, 2, load(p, 2).Sub(load(q, 2)))
		store(out, 4, load(p, 4).Sub(load(q, 4)))
		store(out, 6, load(p, 6).Sub(load(q, 6)))
		out, p, q = unsafe.Add(out, 64), unsafe.Add(p, 64), unsafe.Add(q, 64)
	}
	for k := whole; k < len(dst); k++ {
		dst[k] = x[k] - y[k]
	}
}

// Abs sets dst to |x|.
func Abs(dst, x []float64) {
	need(len(dst) == len(x))
	out, p := offset(dst, 0), offset(x, 0)
	whole := len(dst) &^ 7
	for n := whole; n > 0; n -= 8 {
		store(out, 0, load(p, 0).Abs())
		store(out, 2, load(p, 2).Abs())
		store(out, 4, load(p, 4).Abs())
		store(out, 6, load(p, 6).Abs())
		out, p = unsafe.Add(out, 64), unsafe.Add(p, 64)
	}
	for k := whole; k < len(dst); k++ {
		dst[k] = math.Abs(x[k])
	}
}

// Scale sets dst to factor times x.
func Scale(dst []float64, factor float64, x []float64) {
	need(len(dst) == len(x))
	out, p, f := offset(dst, 0), offset(x, 0), splat(factor)
	whole := len(dst) &^ 7
	for n := whole; n > 0; n -= 8 {
		store(out, 0, load(p, 0).Mul(f))
		store(out, 2, load(p, 2).Mul(f))
		store(out, 4, load(p, 4).Mul(f))
		store(out, 6, load(p, 6).Mul(f))
		out, p = unsafe.Add(out, 64), unsafe.Add(p, 64)
	}
	for k := whole; k < len(dst); k++ {
		dst[k] = factor * x[k]
	}
}

// Drain takes amount from every level, and lists those left at or below mark.
// The list reuses the space of low, which must have room for every level.
func Drain(low []int32, levels []float64, amount, mark float64) []int32 {
	low = low[:len(levels)]
	count := 0
	for k := range levels {
		levels[k] -= amount
		*(*int32)(offset(low, count)) = int32(k)
		count += int(flag(levels[k] <= mark))
	}
	return low[:count]
}
