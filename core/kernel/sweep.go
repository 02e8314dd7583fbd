package kernel

import (
	"math"
	"unsafe"
)

// Sweep is a Gauss-Seidel pass of value iteration: each state in turn takes its
// best action, given the newest values of the others.
//
// A move to a state that is still Unvalued counts as staying put, as does a move
// to the state itself, and staying put is solved for rather than iterated:
//
//	Value(s) = min over a of (c + γ Σ_others p·Value) / (1 − γ·chance of staying)
type Sweep struct {
	Cost     []float64
	Discount float64
	Value    []float64
	// Unvalued is 1 where Value is 0 for want of a value, and otherwise 0.
	Unvalued []float64
	Policy   []int32
}

// Sweep updates the given states, from the last to the first.
func (m *Matrix) Sweep(w *Sweep, states []int32) {
	need(len(w.Cost) == len(m.RowOf) && len(w.Value) == m.Columns && len(w.Unvalued) == m.Columns)
	actions, discount := int64(len(w.Cost)/m.Columns), w.Discount
	spans, values, indices := offset(m.spans, 0), offset(m.values, 0), offset(m.indices, 0)
	x, unvalued := offset(w.Value, 0), offset(w.Unvalued, 0)
	for k := len(states) - 1; k >= 0; k-- {
		s := int64(states[k])
		w.Value[s] = 0
		setNumber(unvalued, s, 1)
		rowOf, cost := offset(m.RowOf, int(s*actions)), offset(w.Cost, int(s*actions))
		best, chosen := math.Inf(1), int64(0)
		for a := range actions {
			row := spanAt(spans, index(rowOf, a))
			p, c := row.start(values, indices)
			n, mean, stay := row.length, 0.0, 0.0
			for ; n >= 3; n -= 3 {
				mean += term(p, c, x, 0) + term(p, c, x, 1) + term(p, c, x, 2)
				stay += term(p, c, unvalued, 0) + term(p, c, unvalued, 1) + term(p, c, unvalued, 2)
				p, c = unsafe.Add(p, 24), unsafe.Add(c, 12)
			}
			for ; n > 0; n-- {
				mean += term(p, c, x, int64(n-1))
				stay += term(p, c, unvalued, int64(n-1))
			}
			// A sum of probabilities may round to just above 1.
			if q := (number(cost, a) + discount*mean) / (1 - discount + discount*math.Abs(1-stay)); q < best {
				best, chosen = q, a
			}
		}
		setNumber(x, s, best)
		setNumber(unvalued, s, 0)
		w.Policy[s] = int32(chosen)
	}
}

// Triangle is the strict part T of a sparse triangular matrix, as a flat list of
// entries, so that a solve is one loop with no turn for each row.
type Triangle struct {
	size  int
	links []link
}

type link struct {
	row, column int32
	weight      float64
}

// Reset empties the triangle, and gives it size rows and columns.
func (t *Triangle) Reset(size int) { t.size, t.links = size, t.links[:0] }

// Add appends an entry.
func (t *Triangle) Add(row, column int32, weight float64) {
	need(uint(row) < uint(t.size) && uint(column) < uint(t.size))
	t.links = append(t.links, link{row, column, weight})
}

// Forward turns x into (I − T)⁻¹x, where each row was added after those that it reads.
func (t *Triangle) Forward(x []float64, pace *Pace) { t.substitute(x, 0, 1, pace) }

// Backward turns x into (I − T)⁻¹x, where each row was added before those that it reads.
func (t *Triangle) Backward(x []float64, pace *Pace) { t.substitute(x, len(t.links)-1, -1, pace) }

func (t *Triangle) substitute(x []float64, first, direction int, pace *Pace) {
	need(len(x) == t.size)
	pace.Blocks(len(t.links), 3*len(t.links), func(from, to int) {
		followLinks(offset(x, 0), offset(t.links, first+direction*from), direction*int(unsafe.Sizeof(link{})), to-from)
	})
}

func followLinks(x, at unsafe.Pointer, step, count int) {
	k := 0
	for ; count >= 4; count, k = count-4, k+4*step {
		followLink(x, unsafe.Add(at, k))
		followLink(x, unsafe.Add(at, k+step))
		followLink(x, unsafe.Add(at, k+2*step))
		followLink(x, unsafe.Add(at, k+3*step))
	}
	for ; count > 0; count, k = count-1, k+step {
		followLink(x, unsafe.Add(at, k))
	}
}

func followLink(x, at unsafe.Pointer) {
	*(*float64)(unsafe.Add(x, index(at, 0)*8)) += number(at, 1) * number(x, index(at, 1))
}

// AddProduct sets dst to x + y·z, entry by entry.
func AddProduct(dst, x, y, z []float64) {
	need(len(dst) == len(x) && len(dst) == len(y) && len(dst) == len(z))
	out, p, q, r := offset(dst, 0), offset(x, 0), offset(y, 0), offset(z, 0)
	whole := len(dst) &^ 3
	for k := int64(0); k < int64(whole); k += 4 {
		store(out, k, load(p, k).Add(load(q, k).Mul(load(r, k))))
		store(out, k+2, load(p, k+2).Add(load(q, k+2).Mul(load(r, k+2))))
	}
	for k := whole; k < len(dst); k++ {
		dst[k] = x[k] + float64(y[k]*z[k])
	}
}
