package kernel

// An operation is named by a length, so that entrywise is compiled once for each.
type (
	adding      = [0]byte
	multiplying = [1]byte
	dividing    = [2]byte
	shifting    = [3]byte
)

// Add sets dst to x + y.
func Add(dst, x, y []float64) { entrywise[adding](dst, x, y, 0) }

// Multiply sets dst to x·y, entry by entry.
func Multiply(dst, x, y []float64) { entrywise[multiplying](dst, x, y, 0) }

// Divide sets dst to x/y, entry by entry.
func Divide(dst, x, y []float64) { entrywise[dividing](dst, x, y, 0) }

// Shift sets dst to x + amount.
func Shift(dst, x []float64, amount float64) { entrywise[shifting](dst, x, x, amount) }

func entrywise[Operation any](dst, x, y []float64, scalar float64) {
	need(len(dst) == len(x) && len(dst) == len(y))
	out, p, q, c := offset(dst, 0), offset(x, 0), offset(y, 0), splat(scalar)
	k, n := int64(0), int64(len(dst))
	for ; k+8 <= n; k += 8 {
		store(out, k, operate[Operation](load(p, k), load(q, k), c))
		store(out, k+2, operate[Operation](load(p, k+2), load(q, k+2), c))
		store(out, k+4, operate[Operation](load(p, k+4), load(q, k+4), c))
		store(out, k+6, operate[Operation](load(p, k+6), load(q, k+6), c))
	}
	for ; k < n; k++ {
		setNumber(out, k, low(operate[Operation](splat(number(p, k)), splat(number(q, k)), c)))
	}
}

func operate[Operation any](x, y, scalar lanes) lanes {
	switch constant[Operation]() {
	case 0:
		return x.Add(y)
	case 1:
		return x.Mul(y)
	case 2:
		return quotient(x, y)
	}
	return x.Add(scalar)
}
