package mdp

import (
	"math"

	"mdpbounds/core/kernel"
)

// leastMoves costs about as much as preparing a solve, and often spares the next.
const leastMoves = 6

// krylov is the workspace of van der Vorst's BiCGSTAB.
type krylov struct {
	shadow, x, p, ap, ar []float64
}

// solve seeks x with apply(x) = r, using r up. It sets best to the iterate with the
// least residual, and returns that as a share of the first.
func (k *krylov) solve(apply func(dst, x []float64), best, r []float64, reduction float64, steps int, pace *kernel.Pace) float64 {
	if n := len(r); k.shadow == nil {
		k.shadow, k.x, k.p, k.ap, k.ar = make([]float64, n), make([]float64, n), make([]float64, n), make([]float64, n), make([]float64, n)
		// The usual choice, r itself, breaks down at once where r is sparse.
		noise := uint64(1)
		for s := range k.shadow {
			noise = noise*6364136223846793005 + 1442695040888963407
			k.shadow[s] = float64(int64(noise)) * 0x1p-63
		}
	}
	clear(k.x)
	clear(best)
	copy(k.p, r)
	first, reached, taken := kernel.Dot(r, r), 1.0, 0
	// advance moves x along direction, whose image is given, and says whether to stop.
	advance := func(length float64, direction, image []float64) bool {
		kernel.AddScaled(k.x, length, direction)
		kernel.AddScaled(r, -length, image)
		share := math.Sqrt(kernel.Dot(r, r) / first)
		if share < reached {
			reached = share
			copy(best, k.x)
		}
		pace.Spend(300 + 6*len(r))
		taken++
		return reached <= finestReduction || (reached <= reduction && taken >= leastMoves) || !(share <= math.MaxFloat64)
	}
	rho := kernel.Dot(k.shadow, r)
	for range steps {
		apply(k.ap, k.p)
		alpha := rho / kernel.Dot(k.shadow, k.ap)
		if advance(alpha, k.p, k.ap) {
			break
		}
		apply(k.ar, r)
		omega := kernel.Dot(k.ar, r) / kernel.Dot(k.ar, k.ar)
		if advance(omega, r, k.ar) {
			break
		}
		previous := rho
		rho = kernel.Dot(k.shadow, r)
		kernel.AddScaled(k.p, -omega, k.ap)
		kernel.SumScaled(k.p, r, rho/previous*alpha/omega, k.p)
	}
	return reached
}
