package bridge

import (
	"math"
	"slices"

	"mdpbounds/core/kernel"
)

// Chain is a reference given by its transitions: one matrix, or one for each stage.
type Chain []*kernel.Matrix

func (c Chain) at(t int) *kernel.Matrix { return c[min(t, len(c)-1)] }

func (c Chain) prepare(horizon int, pace *kernel.Pace) (*process, error) {
	p := &process{row: c.row, reach: func(rank []float64) []float64 { return c.reach(horizon, rank, pace) }}
	for t := range horizon {
		// Stages that share a matrix share its factors.
		if same := slices.Index(c[:min(t, len(c), 16)], c.at(t)); same >= 0 {
			p.steps.add(p.steps.backward[same], p.steps.forward[same])
		} else if t > 0 && c.at(t) == c.at(t-1) {
			p.steps.add(p.steps.backward[t-1], p.steps.forward[t-1])
		} else {
			p.steps.add(tableFactors(c.at(t), pace))
		}
	}
	slices.Reverse(p.steps.backward)
	return p, nil
}

func (c Chain) row(t, x int, logs []float64) ([]int32, []float64) {
	columns, probabilities := c.at(t).Row(x)
	kernel.Log(logs[:len(columns)], probabilities)
	return columns, logs[:len(columns)]
}

// reach returns, for each start, the greatest rank among the states where it can end.
func (c Chain) reach(horizon int, rank []float64, pace *kernel.Pace) []float64 {
	rank, best := slices.Clone(rank), make([]float64, len(rank))
	for t := horizon - 1; t >= 0; t-- {
		m := c.at(t)
		for r := range m.Distinct() {
			columns, probabilities := m.DistinctRow(r)
			top := never
			for k, y := range columns {
				if rank[y] > top && probabilities[k] > 0 {
					top = rank[y]
				}
			}
			best[r] = top
			pace.Spend(10 + 3*len(columns))
		}
		for x, r := range m.RowOf {
			rank[x] = best[r]
		}
	}
	return rank
}

// tableFactors returns K and its transpose. Where states share rows, the
// transpose first pools their mass, so that no row is ever written out twice.
func tableFactors(m *kernel.Matrix, pace *kernel.Pace) (backward, forward []factor) {
	states, least := m.Columns, 1.0
	for r := range m.Distinct() {
		_, probabilities := m.DistinctRow(r)
		if lowest, _ := kernel.Range(probabilities); lowest < least {
			for _, p := range probabilities {
				if p > 0 && p < least {
					least = p
				}
			}
		}
		pace.Spend(30 + len(probabilities))
	}
	slack := deepestExponent + math.Log(least)
	backward = []factor{&table{matrix: m, slack: slack}}
	if m.Distinct() == states {
		return backward, []factor{&table{matrix: kernel.Transpose(states, states, m.Row, pace), slack: slack}}
	}
	one := []float64{1}
	pool := kernel.Transpose(states, m.Distinct(), func(x int) ([]int32, []float64) { return m.RowOf[x : x+1], one }, pace)
	spread := kernel.Transpose(m.Distinct(), states, m.DistinctRow, pace)
	return backward, []factor{&table{matrix: pool, slack: deepestExponent}, &table{matrix: spread, slack: slack}}
}

// deepestExponent is how far below 1 a sum may fall, as a log, and keep all its digits.
const deepestExponent = 600

// table is a factor whose weights are stored.
type table struct {
	matrix, logs *kernel.Matrix
	slack        float64
}

func (f *table) rows() int { return len(f.matrix.RowOf) }

func (f *table) plain() (*kernel.Matrix, float64) { return f.matrix, f.slack }

func (f *table) absorb(s *store, in, top []float64, pace *kernel.Pace) float64 {
	m, fresh := f.matrix, f.logs == nil
	if fresh {
		f.logs = m.Reweighted(nil)
	}
	s.matrix, s.scratch = m.Reweighted(s.matrix), resized(s.scratch, m.Distinct())
	for r := range m.Distinct() {
		columns, logs := f.logs.DistinctRow(r)
		if fresh {
			_, given := m.DistinctRow(r)
			kernel.Log(logs, given)
		}
		_, weights := s.matrix.DistinctRow(r)
		best := never
		for k, y := range columns {
			log := logs[k] + in[y]
			if weights[k] = log; log > best {
				best = log
			}
		}
		kernel.Exp(weights, weights, best)
		s.scratch[r] = best
		pace.Spend(40 + 8*len(columns))
	}
	for x, r := range m.RowOf {
		top[x] = s.scratch[r]
	}
	return deepestExponent
}
