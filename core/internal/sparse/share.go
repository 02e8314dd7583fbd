package sparse

import (
	. "mdpbounds/core/internal/lanes"
	"mdpbounds/core/internal/progress"
)

// These loops follow a random policy: a table with a weight for each row of the matrix.

// Share splits each state's mass among its actions by weights, and sets dst[r]
// to all that falls to distinct row r.
func (m *Matrix) Share(dst, mass, weights []float64, progress *progress.Progress) {
	m.ShareTilted(dst, mass, mass, weights, nil, progress)
}

// ShareTilted is the derivative of Share: the pair (s, a) gets
// weights(s,a)·change(s) + mass(s)·tilt(s,a). A nil tilt is 0.
func (m *Matrix) ShareTilted(dst, change, mass, weights, tilt []float64, progress *progress.Progress) {
	width := int64(len(weights) / len(mass))
	Need(len(dst) == len(m.spans) && len(weights) == len(m.RowOf) && len(change) == len(mass) && (tilt == nil || len(tilt) == len(weights)))
	clear(dst)
	progress.Blocks(len(mass), 3*len(weights), func(from, to int) {
		out, rowOf, w, u := Offset(dst, 0), Offset(m.RowOf, 0), Offset(weights, 0), Offset(weights, 0)
		changes, masses, tilted := Offset(change, 0), Offset(mass, 0), 0.0
		if tilt != nil {
			u, tilted = Offset(tilt, 0), 1
		}
		for s := int64(from); s < int64(to); s++ {
			even, slope := Number(changes, s), tilted*Number(masses, s)
			if even == 0 && slope == 0 {
				continue
			}
			for pair := s * width; pair < (s+1)*width; pair++ {
				r := Index(rowOf, pair)
				SetNumber(out, r, Number(out, r)+(float64(Number(w, pair)*even)+float64(slope*Number(u, pair))))
			}
		}
	})
}

// Center sets average[s] to the mean of state s's row means under chances. It sets
// tilt to each weight times how far its row mean lies above their mean under the weights.
func (g Product) Center(average, tilt, chances, weights []float64, progress *progress.Progress) {
	width := int64(len(weights) / len(average))
	Need(len(weights) == len(g.matrix.RowOf) && len(tilt) == len(weights) && len(chances) == len(weights))
	progress.Blocks(len(average), 5*len(weights), func(from, to int) {
		out, mean, rowOf, p, w, means := Offset(tilt, 0), Offset(average, 0), Offset(g.matrix.RowOf, 0), Offset(chances, 0), Offset(weights, 0), Offset(g.means, 0)
		for s := int64(from); s < int64(to); s++ {
			plain, weighted, total := 0.0, 0.0, 0.0
			for pair := s * width; pair < (s+1)*width; pair++ {
				x := Number(means, Index(rowOf, pair))
				plain, weighted, total = plain+float64(Number(p, pair)*x), weighted+float64(Number(w, pair)*x), total+Number(w, pair)
			}
			weighted /= total
			for pair := s * width; pair < (s+1)*width; pair++ {
				SetNumber(out, pair, Number(w, pair)*(Number(means, Index(rowOf, pair))-weighted))
			}
			SetNumber(mean, s, plain)
		}
	})
}
