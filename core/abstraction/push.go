package abstraction

import "slices"

// Pusher pushes rows of the true model forward through φ.
type Pusher struct {
	phi    *Map
	sum    []float64
	cells  []int32
	masses []float64
}

// NewPusher returns a Pusher for φ.
func NewPusher(phi *Map) *Pusher { return &Pusher{phi: phi, sum: make([]float64, phi.Cells)} }

// Push returns P_φ(ŝ') = P(φ⁻¹(ŝ')), with its cells increasing. It is good until the next call.
func (p *Pusher) Push(states []int32, probabilities []float64) (cells []int32, masses []float64) {
	if p.phi.identity {
		return states, probabilities
	}
	p.cells, p.masses = p.cells[:0], p.masses[:0]
	for k, s := range states {
		if cell := p.phi.Of[s]; probabilities[k] > 0 {
			if p.sum[cell] == 0 {
				p.cells = append(p.cells, cell)
			}
			p.sum[cell] += probabilities[k]
		}
	}
	slices.Sort(p.cells)
	for _, cell := range p.cells {
		p.masses = append(p.masses, p.sum[cell])
		p.sum[cell] = 0
	}
	return p.cells, p.masses
}
