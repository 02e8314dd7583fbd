package kernel

// These loops follow a random policy: a table with a weight for each row of the matrix.

// Share splits each state's mass among its actions by weights, and sets dst[r]
// to all that falls to distinct row r.
func (m *Matrix) Share(dst, mass, weights []float64, pace *Pace) {
	m.ShareTilted(dst, mass, mass, weights, nil, pace)
}

// ShareTilted is the derivative of Share: the pair (s, a) gets
// weights(s,a)·change(s) + mass(s)·tilt(s,a). A nil tilt is 0.
func (m *Matrix) ShareTilted(dst, change, mass, weights, tilt []float64, pace *Pace) {
	width := int64(len(weights) / len(mass))
	need(len(dst) == len(m.spans) && len(weights) == len(m.RowOf) && len(change) == len(mass) && (tilt == nil || len(tilt) == len(weights)))
	clear(dst)
	pace.Blocks(len(mass), 3*len(weights), func(from, to int) {
		out, rowOf, w, u := offset(dst, 0), offset(m.RowOf, 0), offset(weights, 0), offset(weights, 0)
		changes, masses, tilted := offset(change, 0), offset(mass, 0), 0.0
		if tilt != nil {
			u, tilted = offset(tilt, 0), 1
		}
		for s := int64(from); s < int64(to); s++ {
			even, slope := number(changes, s), tilted*number(masses, s)
			if even == 0 && slope == 0 {
				continue
			}
			for pair := s * width; pair < (s+1)*width; pair++ {
				r := index(rowOf, pair)
				setNumber(out, r, number(out, r)+(float64(number(w, pair)*even)+float64(slope*number(u, pair))))
			}
		}
	})
}

// Center sets average[s] to the mean of state s's row means under chances. It sets
// tilt to each weight times how far its row mean lies above their mean under the weights.
func (g RowMeans) Center(average, tilt, chances, weights []float64, pace *Pace) {
	width := int64(len(weights) / len(average))
	need(len(weights) == len(g.matrix.RowOf) && len(tilt) == len(weights) && len(chances) == len(weights) && g.stride == 8)
	pace.Blocks(len(average), 5*len(weights), func(from, to int) {
		out, mean, rowOf, p, w, means := offset(tilt, 0), offset(average, 0), offset(g.matrix.RowOf, 0), offset(chances, 0), offset(weights, 0), g.first
		for s := int64(from); s < int64(to); s++ {
			plain, weighted, total := 0.0, 0.0, 0.0
			for pair := s * width; pair < (s+1)*width; pair++ {
				x := number(means, index(rowOf, pair))
				plain, weighted, total = plain+float64(number(p, pair)*x), weighted+float64(number(w, pair)*x), total+number(w, pair)
			}
			weighted /= total
			for pair := s * width; pair < (s+1)*width; pair++ {
				setNumber(out, pair, number(w, pair)*(number(means, index(rowOf, pair))-weighted))
			}
			setNumber(mean, s, plain)
		}
	})
}
