package kernel

import (
	"slices"
	"unsafe"
)

// Factors is an incomplete elimination of I − γP that changes only the diagonal. With
// each row divided by its pivot, and L and U the moves to earlier and to later states,
//
//	I − γP  =  (I − L) + (I − U) + excess  ≈  (I − L)(I − U)
type Factors struct {
	// Each triangle is a flat list in the order of elimination, so a solve has no turn for each row.
	lower, upper         []link
	pivots, excess, work []float64
	eliminated           []eliminated
	pace                 *Pace
}

type link struct {
	row, column int32
	weight      float64
}

// eliminated is what later rows need of an earlier one. It is all 0 until that row is done.
type eliminated struct {
	// onward is the row's sum in U.
	onward float64
	// last is its last move in U, to state next, divided by its plain pivot.
	last       float64
	next, done int32
}

// lumpedShare is a little under 1, which halves the steps on an irregular grid.
const lumpedShare = 0.98

// NewFactors returns the workspace for square matrices of a size.
func NewFactors(size int, pace *Pace) *Factors {
	return &Factors{
		pivots: make([]float64, size), excess: make([]float64, size), work: make([]float64, size),
		eliminated: make([]eliminated, size), pace: pace,
	}
}

// Eliminate takes the states in order, which must list each once. entries is at least
// the total length of m's rows.
func (f *Factors) Eliminate(m *Matrix, discount float64, order []int32, entries int) {
	need(len(order) == len(f.pivots) && m.Columns == len(order) && len(m.RowOf) == len(order))
	f.lower, f.upper = slices.Grow(f.lower[:0], entries), slices.Grow(f.upper[:0], entries)
	clear(f.eliminated)
	f.pace.Blocks(len(order), 8*entries, func(from, to int) { f.eliminate(m, discount, order[from:to]) })
	for _, links := range [2][]link{f.lower, f.upper} {
		for k := range links {
			links[k].weight *= discount / number(offset(f.pivots, 0), int64(links[k].row))
		}
		f.pace.Spend(2 * len(links))
	}
}

// A move to an earlier state goes on from there to later ones. Coming straight back lowers
// the plain pivot, and where each state has one later neighbour that is exact. Going elsewhere
// is mostly counted as coming back too, which keeps row sums and so suits diffusion, but only
// down to half the plain pivot, since in a tangled chain it would leave pivots near 0.
func (f *Factors) eliminate(m *Matrix, discount float64, states []int32) {
	lowers, uppers := len(f.lower), len(f.upper)
	lower, upper, others := f.lower[:cap(f.lower)], f.upper[:cap(f.upper)], f.eliminated
	for _, s := range states {
		row, firstUpper := spanAt(offset(m.spans, 0), int64(m.RowOf[s])), uppers
		need(max(lowers, uppers)+int(row.length) <= min(len(lower), len(upper)))
		p, c := row.start(offset(m.values, 0), offset(m.indices, 0))
		var earlier, later, back, on float64
		for k := range int64(row.length) {
			// Each entry is written to both lists and kept by one at most, which needs no branch.
			j, chance := int32(index(c, k)), number(p, k)
			other := (*eliminated)(offset(others, int(j)))
			isLater := int32(flag(j != s)) - other.done
			*(*link)(offset(lower, lowers)), *(*link)(offset(upper, uppers)) = link{s, j, chance}, link{s, j, chance}
			lowers, uppers = lowers+int(other.done), uppers+int(isLater)
			earlier += chance * float64(other.done)
			later += chance * float64(isLater)
			on += chance * other.onward
			back += chance * other.last * float64(int32(flag(other.next == s)))
		}
		diagonal := 1 - discount + discount*(earlier+later)
		if diagonal == 0 {
			diagonal = 1 // The end of an episode, whose value stays as it is.
		}
		plain := diagonal - discount*discount*back
		if plain < 0x1p-52*diagonal {
			plain = diagonal // Rounding has eaten it, and any positive pivot is safe.
		}
		pivot := lumpedShare*(diagonal-discount*on) + (1-lumpedShare)*plain
		if pivot < plain/2 {
			pivot = plain / 2
		}
		own := eliminated{onward: discount * later / pivot, done: 1}
		if uppers > firstUpper {
			own.next, own.last = upper[uppers-1].column, upper[uppers-1].weight/plain
		}
		f.pivots[s], f.excess[s], others[s] = pivot, diagonal/pivot-2, own
	}
	f.lower, f.upper = lower[:lowers], upper[:uppers]
}

// Enter turns a residual into the right-hand side for Apply.
func (f *Factors) Enter(residual []float64) {
	Divide(residual, residual, f.pivots)
	f.substitute(residual, f.lower, 1)
}

// Apply sets dst to (I − L)⁻¹ (I − γP) (I − U)⁻¹ y, with no product by P (Eisenstat).
func (f *Factors) Apply(dst, y []float64) {
	copy(f.work, y)
	f.Leave(f.work)
	Multiply(dst, f.excess, f.work)
	Add(dst, dst, y)
	f.substitute(dst, f.lower, 1)
	Add(dst, dst, f.work)
}

// Leave turns a solution for Apply into one for I − γP.
func (f *Factors) Leave(y []float64) { f.substitute(y, f.upper, -1) }

// substitute turns x into (I − T)⁻¹x, going through T's links in a direction.
func (f *Factors) substitute(x []float64, links []link, direction int) {
	need(len(x) == len(f.pivots))
	first := max(0, -direction*(len(links)-1))
	f.pace.Blocks(len(links), 3*len(links), func(from, to int) {
		followLinks(offset(x, 0), offset(links, first+direction*from), direction*int(unsafe.Sizeof(link{})), to-from)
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
