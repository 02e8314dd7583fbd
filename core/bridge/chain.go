package bridge

import (
	"math"
	"slices"

	"mdpbounds/core/internal/sparse"
	"mdpbounds/core/internal/vec"
	"mdpbounds/core/mdp"
)

// Chain is a reference given by its transitions: one matrix, or one for each stage.
type Chain []*mdp.Matrix

func (c Chain) at(t int) *mdp.Matrix { return c[min(t, len(c)-1)] }

func (c Chain) prepare(problem Problem, progress *mdp.Progress) (*process, error) {
	horizon := problem.Horizon
	if len(c) != 1 && len(c) != horizon {
		return nil, mdp.Invalid("horizon", "is %d, but there are %d stages. Give one matrix, or one for each step.", horizon, len(c))
	}
	if t := slices.IndexFunc(c, func(m *mdp.Matrix) bool { return m == nil || m.Columns != c[0].Columns || len(m.RowOf) != m.Columns }); t >= 0 {
		return nil, mdp.Invalid(mdp.At("reference.stages", t), "is not a square matrix on the same states as the first.")
	}
	p := &process{starts: c[0].Columns, ends: c[0].Columns, row: c.row, reach: func(rank []float64) []float64 { return c.reach(horizon, rank, progress) }}
	firstUse := map[*mdp.Matrix]int{}
	for t := range horizon {
		if same, seen := firstUse[c.at(t)]; seen {
			p.steps.add(p.steps.backward[same], p.steps.forward[same])
		} else {
			firstUse[c.at(t)] = t
			p.steps.add(sparseFactors(c.at(t), progress))
		}
		progress.Spend(200)
	}
	slices.Reverse(p.steps.backward)
	p.line, p.uneven = c.line(progress), true
	return p, nil
}

// line returns the states' numbers as their positions, if every move is short beside them, as in a queue or a walk.
func (c Chain) line(progress *mdp.Progress) []float64 {
	const shortestLine = 16 // In the longest moves.
	states := c[0].Columns
	for t, m := range c {
		for x := 0; x < states && (t == 0 || m != c[t-1]); x++ {
			if columns, _ := m.Row(x); shortestLine*max(1, x-int(columns[0]), int(columns[len(columns)-1])-x) > states {
				return nil
			}
			progress.Spend(10)
		}
	}
	positions, _ := mdp.Ground{}.Points(states)
	return positions
}

func (c Chain) row(t, x int, logs []float64) ([]int32, []float64) {
	columns, probabilities := c.at(t).Row(x)
	vec.Log(logs[:len(columns)], probabilities)
	return columns, logs[:len(columns)]
}

// reach returns, for each start, the greatest rank among the states where it can end.
func (c Chain) reach(horizon int, rank []float64, progress *mdp.Progress) []float64 {
	rank, best := slices.Clone(rank), make([]float64, len(rank))
	for t := horizon - 1; t >= 0; t-- {
		m := c.at(t)
		for r := range m.Distinct() {
			columns, probabilities := m.DistinctRow(r)
			best[r] = greatestRank(rank, columns, probabilities, 0)
			progress.Spend(10 + 3*len(columns))
		}
		for x, r := range m.RowOf {
			rank[x] = best[r]
		}
	}
	return rank
}

// greatestRank returns the greatest rank among the columns whose weight is above none.
func greatestRank(rank []float64, columns []int32, weights []float64, none float64) float64 {
	top := logZero
	for k, y := range columns {
		if rank[y] > top && weights[k] > none {
			top = rank[y]
		}
	}
	return top
}

// sparseFactors returns K and its transpose. Where states share rows, the
// transpose first pools their mass, so that no row is ever written out twice.
func sparseFactors(m *mdp.Matrix, progress *mdp.Progress) (backward, forward []factor) {
	states, least := m.Columns, 1.0
	for r := range m.Distinct() {
		_, probabilities := m.DistinctRow(r)
		least = min(least, leastAbove(probabilities, 0))
		progress.Spend(30 + len(probabilities))
	}
	slack := deepestExponent + math.Log(least)
	backward = []factor{newSparseKernel(m, slack)}
	if m.Distinct() == states {
		return backward, []factor{newSparseKernel(sparse.Transpose(states, states, m.Row, progress), slack)}
	}
	one := []float64{1}
	pool := sparse.Transpose(states, m.Distinct(), func(x int) ([]int32, []float64) { return m.RowOf[x : x+1], one }, progress)
	spread := sparse.Transpose(m.Distinct(), states, m.DistinctRow, progress)
	return backward, []factor{newSparseKernel(pool, deepestExponent), newSparseKernel(spread, slack)}
}

// deepestExponent is how far below 1 a sum may fall, as a log, and keep all its digits.
const deepestExponent = 600

// sparseKernel is a factor whose weights are stored.
type sparseKernel struct {
	rawWeights
	logs *mdp.Matrix
}

func newSparseKernel(m *mdp.Matrix, slack float64) *sparseKernel {
	return &sparseKernel{rawWeights: rawWeights{store{matrix: m}, slack, slack}}
}

func (f *sparseKernel) rows() int { return len(f.matrix.RowOf) }

func (f *sparseKernel) raw(*mdp.Progress) *rawWeights { return &f.rawWeights }

func (f *sparseKernel) absorb(s *store, in, top []float64, progress *mdp.Progress) float64 {
	m, fresh := f.matrix, f.logs == nil
	if fresh {
		f.logs = m.Reweighted(nil)
	}
	s.matrix, s.scratch = m.Reweighted(s.matrix), resized(s.scratch, m.Distinct())
	for r := range m.Distinct() {
		columns, logs := f.logs.DistinctRow(r)
		if fresh {
			_, given := m.DistinctRow(r)
			vec.Log(logs, given)
		}
		_, weights := s.matrix.DistinctRow(r)
		best := logZero
		for k, y := range columns {
			log := logs[k] + in[y]
			if weights[k] = log; log > best {
				best = log
			}
		}
		vec.Exp(weights, weights, best)
		s.scratch[r] = best
		progress.Spend(40 + 8*len(columns))
	}
	for x, r := range m.RowOf {
		top[x] = s.scratch[r]
	}
	return deepestExponent
}
