package mdp

import (
	"slices"

	"mdpbounds/core/kernel"
)

// factors is an incomplete elimination that changes only the diagonal. With each row
// divided by its pivot, and L and U the moves to earlier and to later states,
//
//	I − D  =  (I − L) + (I − U) + excess  ≈  (I − L)(I − U)
type factors struct {
	lower, upper   kernel.Triangle
	pivots, excess []float64
	// onward is the sum of each row of U.
	onward, work []float64
	pace         *kernel.Pace
}

// lumpedShare is a little under 1, which halves the steps on an irregular grid.
const lumpedShare = 0.98

// eliminate takes the states in order. A move to an earlier state goes on from there to
// later ones. Coming straight back lowers the plain pivot. Going elsewhere is mostly counted
// as coming back too, which keeps row sums and so suits diffusion, but only down to half
// the plain pivot, since in a tangled chain it would leave pivots near 0.
func (f *factors) eliminate(p *kernel.Matrix, discount float64, order []int32, pace *kernel.Pace) {
	n := len(order)
	f.pivots, f.excess, f.onward, f.work = Resize(f.pivots, n), Resize(f.excess, n), Resize(f.onward, n), Resize(f.work, n)
	f.pace = pace
	f.lower.Reset(n)
	f.upper.Reset(n)
	pivots, plain := f.pivots, f.work
	clear(pivots)
	for _, s := range order {
		columns, probabilities := p.Row(int(s))
		var earlier, later, back, on float64
		for k, j := range columns {
			if chance := probabilities[k]; pivots[j] > 0 {
				earlier += chance
				on += chance * f.onward[j]
				from, chances := p.Row(int(j))
				if at, found := slices.BinarySearch(from, s); found {
					back += chance * chances[at] / plain[j]
				}
			} else if j != s {
				later += chance
			}
		}
		diagonal := 1 - discount + discount*(earlier+later)
		if diagonal == 0 {
			diagonal = 1 // The end of an episode, whose value stays as it is.
		}
		if plain[s] = diagonal - discount*discount*back; plain[s] < lastPlace*diagonal {
			plain[s] = diagonal // Rounding has eaten it, and any positive pivot is safe.
		}
		pivot := lumpedShare*(diagonal-discount*on) + (1-lumpedShare)*plain[s]
		if pivot < plain[s]/2 {
			pivot = plain[s] / 2
		}
		scale := discount / pivot
		for k, j := range columns {
			if pivots[j] > 0 {
				f.lower.Add(s, j, scale*probabilities[k])
			} else if j != s {
				f.upper.Add(s, j, scale*probabilities[k])
			}
		}
		pivots[s], f.onward[s], f.excess[s] = pivot, scale*later, diagonal/pivot-2
		pace.Spend(20 * (len(columns) + 1))
	}
}

// enter turns a residual into the right-hand side for apply.
func (f *factors) enter(residual []float64) {
	for s, pivot := range f.pivots {
		residual[s] /= pivot
	}
	f.lower.Forward(residual, f.pace)
}

// apply sets dst to (I − L)⁻¹ (I − D) (I − U)⁻¹ y, with no product by D (Eisenstat).
func (f *factors) apply(dst, y []float64) {
	copy(f.work, y)
	f.upper.Backward(f.work, f.pace)
	kernel.AddProduct(dst, y, f.excess, f.work)
	f.lower.Forward(dst, f.pace)
	kernel.AddScaled(dst, 1, f.work)
}

// leave turns a solution for apply into one for I − D.
func (f *factors) leave(y []float64) { f.upper.Backward(y, f.pace) }
