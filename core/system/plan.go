package system

import (
	"math"

	"mdpbounds/core/dp"
	"mdpbounds/core/interval"
	"mdpbounds/core/mdp"
)

// centres is the approximate model, in which each cell acts as its centre. The noise
// is independent, so a row of its transitions is kept as a law on each coordinate.
type centres struct {
	system  *System
	actions int
	stride  index
	// costs has an entry for each pair, and laws one for each pair and coordinate.
	costs, terminal []float64
	laws            []marginal
	// unit is the size below which ties stop shrinking with the values.
	unit     float64
	progress *mdp.Progress
}

// marginal is the chance of each cell on one coordinate, from first on.
type marginal struct {
	first   int
	chances []float64
}

// mostChances is how many numbers the laws of the approximate model may hold.
const mostChances = 50_000_000

func (x *Coordinate) marginal(edges []float64, mean float64) marginal {
	if x.Noise == nil {
		return marginal{place(edges, mean), []float64{1}}
	}
	reach := interval.Point(mean).Add(x.Noise.summary().reach)
	first, last := place(edges, reach.Low), place(edges, reach.High)
	chances, atLeast := make([]float64, last-first+1), 1.0
	for i := first; i < last; i++ {
		beyond, _ := x.Noise.at(mean - edges[i+1])
		chances[i-first], atLeast = atLeast-beyond, beyond
	}
	chances[last-first] = atLeast
	return marginal{first, chances}
}

func (s *System) centres(cells Cells, progress *mdp.Progress) (*centres, error) {
	count, d := cells.Count(), len(cells)
	m := &centres{system: s, actions: s.Actions(), terminal: make([]float64, count), progress: progress}
	m.costs, m.laws = make([]float64, count*m.actions), make([]marginal, count*m.actions*d)
	for k, stride := d-1, 1; k >= 0; k-- {
		m.stride[k], stride = stride, stride*(len(cells[k])-1)
	}
	stored := 0
	for cell := range count {
		x := cells.Centre(cell)
		m.terminal[cell] = s.terminalAt(x)
		for a := range m.actions {
			pair, variables := cell*m.actions+a, append(x, s.Action(a)...)
			m.costs[pair] = s.sign(s.Cost.At(variables))
			m.unit = min(1, max(m.unit, math.Abs(m.costs[pair])))
			for k := range s.State {
				law := s.State[k].marginal(cells[k], s.State[k].Next.At(variables))
				m.laws[pair*d+k], stored = law, stored+len(law.chances)
				progress.Spend(300 + 80*len(law.chances))
			}
		}
		if stored > mostChances {
			return nil, mdp.TooLarge("abstraction.cells", "are so narrow against the noise that planning on them would store over %d chances. Use fewer cells.", mostChances)
		}
	}
	return m, nil
}

// mean returns the expectation of v under laws, which are those of the last coordinates.
func (m *centres) mean(v []float64, laws []marginal) (sum float64) {
	law := &laws[0]
	if len(laws) == 1 {
		v = v[law.first:][:len(law.chances)]
		for i, p := range law.chances {
			sum += p * v[i]
		}
		m.progress.Spend(10 + len(v))
		return sum
	}
	stride := m.stride[len(m.system.State)-len(laws)]
	for i, p := range law.chances {
		sum += p * m.mean(v[(law.first+i)*stride:], laws[1:])
	}
	return sum
}

// step sets v from next: under the given actions or, if choose is set, under the best, which it writes there.
func (m *centres) step(v, next []float64, actions []int32, choose bool) {
	d := len(m.system.State)
	q := func(cell, a int) float64 {
		pair := cell*m.actions + a
		return m.costs[pair] + m.system.Discount*m.mean(next, m.laws[pair*d:][:d])
	}
	for cell := range v {
		if choose {
			actions[cell] = 0
		}
		v[cell] = q(cell, int(actions[cell]))
		for a := 1; choose && a < m.actions; a++ {
			if value := q(cell, a); value+dp.TieTolerance(value, m.unit) < v[cell] {
				v[cell], actions[cell] = value, int32(a)
			}
		}
	}
}

// plan returns the approximate model's values, for each stage that options keep. They are
// those of the policy's actions or, if it has none, of the best ones, which it is given.
func (s *System) plan(policy *Policy, options mdp.Options) (values [][]float64, err error) {
	m, err := s.centres(policy.Cells, options.Progress)
	if err != nil {
		return nil, err
	}
	count, choose := policy.Cells.Count(), policy.Actions == nil
	for t := 0; choose && t < s.Periods(); t++ {
		policy.Actions = append(policy.Actions, make([]int32, count))
	}
	if s.Horizon == 0 {
		return [][]float64{m.fixedPoint(policy.Actions[0], choose, options.Tolerance)}, nil
	}
	values = make([][]float64, s.kept(options))
	next := m.terminal
	for t := s.Horizon - 1; t >= 0; t-- {
		v := make([]float64, count)
		m.step(v, next, mdp.AtStage(policy.Actions, t), choose)
		if next = v; t < len(values) {
			values[t] = v
		}
	}
	return values, nil
}

// fixedPoint is value iteration, until MacQueen's bounds meet or rounding keeps them apart.
func (m *centres) fixedPoint(actions []int32, choose bool, tolerance float64) []float64 {
	weight := m.system.Discount / (1 - m.system.Discount)
	v, next := m.terminal, make([]float64, len(m.terminal))
	for {
		v, next = next, v
		m.step(v, next, actions, choose)
		change, size := nothing(), m.unit
		for cell := range v {
			change, size = change.Hull(interval.Point(v[cell]-next[cell])), max(size, math.Abs(v[cell]))
		}
		if spread := change.High - change.Low; weight*spread > tolerance*size && spread > 4*dp.TieTolerance(size, m.unit) {
			continue
		}
		for cell := range v {
			v[cell] += weight * change.Mid()
		}
		return v
	}
}

// kept returns how many stages a result holds.
func (s *System) kept(options mdp.Options) int {
	if options.FirstOnly {
		return 1
	}
	return s.Periods()
}
