package kernel

import (
	"math"
	"unsafe"
)

// Padding is how far Band's loops may run past the end of a vector. Padded makes such room.
const Padding = 8

// Padded returns n zeros, with Padding more behind them.
func Padded(n int) []float64 { return make([]float64, n, n+Padding) }

// Band is a matrix of weights, not stochastic, in which each row is one run of
// columns. It is made to be refilled often. The zero value is empty.
type Band struct {
	height, columns int
	runs            []bandRun
	// weights holds the runs in turn, each filled up with zeros to a multiple of Padding.
	weights []float64
}

type bandRun struct{ row, first, length int32 }

// Reset empties b, and keeps its memory.
func (b *Band) Reset(rows, columns int) {
	if cap(b.runs) < rows {
		b.runs = make([]bandRun, 0, rows)
	}
	b.height, b.columns, b.runs, b.weights = rows, columns, b.runs[:0], b.weights[:0]
}

// Entries returns the number of weights that b has memory for.
func (b *Band) Entries() int { return cap(b.weights) }

// AddExp gives a row the weights exp(logs − shift), from column first on. Each
// row is added once, in any order. logs needs Padding.
func (b *Band) AddExp(row, first int, logs []float64, shift float64) {
	need(uint(row) < uint(b.height) && first >= 0 && first+len(logs) <= b.columns && cap(logs) >= len(logs)+Padding)
	used, length := len(b.weights), (len(logs)+Padding-1)&^(Padding-1)
	if used+length+Padding > cap(b.weights) {
		// Guess the whole from the rows so far, since growing is dear.
		guess := min((used+length)/(len(b.runs)+1)*b.height*5/4, 16*used+1<<16)
		b.weights = append(make([]float64, 0, max(guess, used*3/2)+length+Padding), b.weights...)
	}
	b.weights = b.weights[:used+length]
	b.runs = append(b.runs, bandRun{int32(row), int32(first), int32(length)})
	n, zero := int64(len(logs)), splat(0)
	weights := offset(b.weights, used)
	exponentials(weights, offset(logs, 0), (n+1)&^1, shift)
	store(weights, n, zero)
	store(weights, n+2, zero)
	store(weights, n+4, zero)
	store(weights, n+6, zero)
}

// Times sets dst[0], dst[stride], … to the product of b and v, which must be finite and have Padding.
func (b *Band) Times(dst []float64, stride int, v []float64, pace *Pace) {
	need(stride > 0 && len(dst) > (b.height-1)*stride && len(b.runs) == b.height && len(v) == b.columns && cap(v) >= len(v)+Padding)
	weights := offset(b.weights, 0)
	pace.Blocks(b.height, len(b.weights)/2+4*b.height, func(from, to int) {
		weights = runProducts(offset(dst, 0), weights, offset(v, 0), int64(stride), b.runs[from:to])
	})
}

func runProducts(dst, p, v unsafe.Pointer, stride int64, runs []bandRun) unsafe.Pointer {
	for _, run := range runs {
		x, sum := unsafe.Add(v, int64(run.first)*8), splat(0)
		for end := unsafe.Add(p, int64(run.length)*8); p != end; p, x = unsafe.Add(p, 64), unsafe.Add(x, 64) {
			sum = sum.Add(load(p, 0).Mul(load(x, 0)).Add(load(p, 2).Mul(load(x, 2))).
				Add(load(p, 4).Mul(load(x, 4)).Add(load(p, 6).Mul(load(x, 6)))))
		}
		setNumber(dst, int64(run.row)*stride, low(sum)+high(sum))
	}
	return p
}

// AddParabola sets dst to base + curvature·(points − centre)².
func AddParabola(dst, base, points []float64, centre, curvature float64) {
	need(len(dst) == len(base) && len(dst) == len(points))
	out, p, q, at, c := offset(dst, 0), offset(base, 0), offset(points, 0), splat(centre), splat(curvature)
	k, n := int64(0), int64(len(dst))
	for ; k+4 <= n; k += 4 {
		d, e := load(q, k).Sub(at), load(q, k+2).Sub(at)
		store(out, k, load(p, k).Add(c.Mul(d.Mul(d))))
		store(out, k+2, load(p, k+2).Add(c.Mul(e.Mul(e))))
	}
	for ; k < n; k++ {
		d := number(q, k) - centre
		setNumber(out, k, number(p, k)+float64(curvature*float64(d*d)))
	}
}

// Peak returns the greatest of v, and the shortest range that holds every entry
// within depth of it. The range is empty if all are −∞. v needs Padding, which is overwritten.
func Peak(v []float64, depth float64) (top float64, from, to int) {
	need(cap(v) >= len(v)+Padding)
	p, n, none := offset(v, 0), int64(len(v)), splat(math.Inf(-1))
	store(p, n, none)
	store(p, n+2, none)
	store(p, n+4, none)
	store(p, n+6, none)
	best := none
	for k := int64(0); k < n; k += 8 {
		best = greater(greater(greater(load(p, k), load(p, k+2)), greater(load(p, k+4), load(p, k+6))), best)
	}
	top = low(greater(splat(high(best)), best))
	if top < -math.MaxFloat64 {
		return top, 0, 0
	}
	bar, first := top-depth, int64(0)
	for number(p, first) < bar {
		first++
	}
	for number(p, n-1) < bar {
		n--
	}
	return top, int(first), int(n)
}
