package bridge

import (
	"math"

	"mdpbounds/core/kernel"
)

// A factor is a matrix A of weights. Each kernel K_t, and each transpose, is a product of a few.
type factor interface {
	rows() int
	// absorb fills s with the weights A(x,y)·exp(in(y) − top(x)), and sets top
	// so that the greatest of each row is 1. It returns the slack: how far the
	// entries of in may later drift apart before weights that were left out matter.
	absorb(s *store, in, top []float64, pace *kernel.Pace) (slack float64)
	// plain returns A itself and its slack about in = 0, or nil if A cannot be used as it is.
	plain() (*kernel.Matrix, float64)
}

// store holds absorbed weights, as a band or as a sparse matrix.
type store struct {
	owner   *link
	band    kernel.Band
	matrix  *kernel.Matrix
	scratch []float64
}

func (s *store) entries() int {
	if s.matrix != nil {
		return s.matrix.Entries()
	}
	return s.band.Entries()
}

// workspace is what the links of a solve share.
type workspace struct {
	pace *kernel.Pace
	// room is how many more weights may be kept. After that, links take turns at the spare store.
	room           int
	spare          store
	scaled, shared []float64
}

// keptWeights is the room of a solve: 256 MB.
const keptWeights = 32 << 20

// link applies a factor to a potential, given and returned as logs. It takes
// exponentials of the weights only when the potential has drifted too far from
// the one that they absorbed:
//
//	A e^in = e^(top + shift) · M u,    u = e^(in − absorbed − shift)
type link struct {
	factor factor
	work   *workspace
	store  *store
	// plain is M while nothing is absorbed.
	plain         *kernel.Matrix
	absorbed, top []float64
	slack         float64
	u, sums, out  []float64
}

// resized returns n entries with padding, which reuse those of v if they fit.
func resized(v []float64, n int) []float64 {
	if cap(v) < n+kernel.Padding {
		return kernel.Padded(n)
	}
	return v[:n]
}

func (l *link) use(f factor) {
	l.factor, l.absorbed = f, l.absorbed[:0]
	l.plain, l.slack = f.plain()
	l.sums, l.out = resized(l.sums, f.rows()), resized(l.out, f.rows())
}

// apply returns log(A e^in), which is valid until the next apply. in may be the last result.
func (l *link) apply(in []float64) []float64 {
	l.u = resized(l.u, len(in))
	shift, fits := l.drift(in)
	if !fits {
		l.plain, l.absorbed, l.top = nil, append(l.absorbed[:0], in...), resized(l.top, len(l.out))
		l.absorb()
		shift, _ = l.drift(in)
	}
	kernel.Exp(l.u, l.u, shift)
	l.times(l.sums, l.u)
	kernel.Log(l.out, l.sums)
	kernel.Shift(l.out, l.out, shift)
	if l.plain == nil {
		kernel.Add(l.out, l.out, l.top)
	}
	// A row with no weight then has the mean 0.
	kernel.Shift(l.sums, l.sums, 1e-300)
	l.work.pace.Spend(100 + 6*(len(in)+len(l.out)))
	return l.out
}

// drift sets u to in − absorbed, and returns its greatest entry.
func (l *link) drift(in []float64) (greatest float64, fits bool) {
	if l.plain != nil {
		copy(l.u, in)
		least, greatest := finiteRange(in)
		return greatest, greatest-least <= l.slack
	}
	if len(l.absorbed) == 0 {
		return 0, false
	}
	kernel.Subtract(l.u, in, l.absorbed)
	least, greatest := kernel.Range(l.u)
	// A large common shift would be harmless, but for the digits that it costs.
	return greatest, greatest-least <= l.slack && math.Abs(greatest) <= deepestExponent
}

// finiteRange is the range of logs, passing over −∞.
func finiteRange(logs []float64) (least, greatest float64) {
	if least, greatest = kernel.Range(logs); least == never {
		least = math.Inf(1)
		for _, x := range logs {
			if x < least && x > never {
				least = x
			}
		}
	}
	return least, greatest
}

func (l *link) absorb() {
	w := l.work
	if l.store == nil {
		if l.store = &w.spare; w.room > 0 {
			l.store = &store{}
		}
	}
	before := l.store.entries()
	l.store.owner, l.slack = l, l.factor.absorb(l.store, l.absorbed, l.top, w.pace)
	w.room -= l.store.entries() - before
}

func (l *link) times(dst, v []float64) {
	w, matrix := l.work, l.plain
	if matrix == nil {
		if l.store.owner != l {
			l.absorb()
		}
		if matrix = l.store.matrix; matrix == nil {
			l.store.band.Times(dst, v, w.pace)
			return
		}
	}
	w.shared = resized(w.shared, matrix.Distinct())
	matrix.Means(w.shared, v, w.pace)
	clear(dst)
	matrix.Gather(w.shared).AddTo(dst, dst, 0)
}
