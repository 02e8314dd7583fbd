package ambiguity

import (
	"mdpbounds/core/mdp"
)

// matrix lists the distance between every two states.
type matrix struct {
	distances []float64
	states    int
	progress  *mdp.Progress
	transport transport
}

func newMatrix(distances []float64, states int, closest *closestPair, progress *mdp.Progress) *matrix {
	m := &matrix{distances: distances, states: states, progress: progress}
	m.transport = transport{between: m.between, progress: progress}
	for j := range int32(states) {
		for k, d := range m.row(j)[:j] {
			closest.consider(j, int32(k), d)
		}
		progress.Spend(states)
	}
	return m
}

func (m *matrix) row(s int32) []float64 { return m.distances[int(s)*m.states:][:m.states] }

func (m *matrix) between(j, k int32) float64 { return m.distances[int(j)*m.states+int(k)] }

func (m *matrix) gauge(v []float64) float64 {
	hulls, steepest := matrixHulls{m, v}, 0.0
	for s := range int32(m.states) {
		steepest = max(steepest, hulls.after(s, s).rate)
	}
	return steepest
}

// A matrix need not obey the triangle inequality, so even mass that p and q share may move.
func (m *matrix) distance(p, q Row, excess *signed) float64 {
	excess.clear()
	excess.addRow(p, 0, 1)
	excess.addRow(q, 0, -1)
	return m.transport.cheapest(excess)
}

func (m *matrix) newHulls() hulls { return &matrixHulls{matrix: m} }

type matrixHulls struct {
	*matrix
	v []float64
}

func (h *matrixHulls) start(v, rates []float64, first []move) {
	h.v = append(h.v[:0], v...)
	for s := range int32(len(v)) {
		first[s] = h.after(s, s)
		rates[s] = first[s].rate
	}
}

func (h *matrixHulls) after(s, reached int32) (best move) {
	row := h.row(s)
	travelled, value := row[reached], h.v[reached]
	for k, d := range row {
		best.consider(int32(k), h.v[k]-value, d-travelled)
	}
	h.progress.Spend(4 * len(row))
	return best
}

// consider takes the move to a state instead, if that goes further and has a better rate.
func (m *move) consider(to int32, gain, length float64) {
	if gain > m.rate*length && length > 0 {
		m.rate, m.length, m.to = gain/length, length, to
	}
}
