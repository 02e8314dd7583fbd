package bridge

import (
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"mdpbounds/core/internal/vec"
	"mdpbounds/core/mdp"
)

// addDetails adds what options ask for, in the user's order of states. r's own law is still in the process's.
func (s *solver) addDetails(r *Result, options Options) {
	if options.Coupling {
		r.Coupling = s.coupling(r.LogBackward)
	}
	if options.Kernels {
		r.Kernels = s.kernels(r.LogBackward)
	}
	if options.ReferenceMarginals {
		r.ReferenceMarginals = s.forwardFrom(s.logSource)
		vec.Exp(r.ReferenceMarginals.Data, r.ReferenceMarginals.Data, 0)
	}
	if options.Paths > 0 {
		s.sample(r, options.Paths, options.Seed)
	}
	s.outward(s.work.progress, r.Kernels, r.Coupling, r.ReferenceMarginals.Data)
	r.Trace = s.ipf(options.Trace)
}

// kernelRows returns a function that gives the bridge's kernel, K_t(x,y) ψ_{t+1}(y) / ψ_t(x),
// a row at a time. Where ψ_t(x) is 0 the bridge never goes, and the row is the reference's.
func (s *solver) kernelRows(logBackward ByTime) func(t, x int) ([]int32, []float64) {
	space := make([]float64, s.ends)
	return func(t, x int) ([]int32, []float64) {
		columns, row := s.row(t, x, space)
		if next, own := logBackward.Row(t+1), logBackward.Row(t)[x]; own > logZero {
			for k, y := range columns {
				row[k] += next[y] - own
			}
		}
		normalize(row, row)
		s.work.progress.Spend(100 + 10*len(row))
		return columns, row
	}
}

func (s *solver) kernels(logBackward ByTime) []float64 {
	kernel, table := s.kernelRows(logBackward), make([]float64, s.stepCount()*s.starts*s.ends)
	for row := range s.stepCount() * s.starts {
		columns, chances := kernel(row/s.starts, s.placeOf(row%s.starts))
		for k, y := range columns {
			table[row*s.ends+int(y)] = chances[k]
		}
	}
	return table
}

// coupling is μ(x) times the chance of ending at y from x.
func (s *solver) coupling(logBackward ByTime) []float64 {
	var joint []float64
	if s.stepCount() == 1 {
		joint = s.kernels(logBackward)
	} else {
		joint = s.endGivenStart()
	}
	for x := range s.starts {
		vec.Scale(joint[x*s.ends:][:s.ends], s.source[s.placeOf(x)], joint[x*s.ends:][:s.ends])
	}
	return joint
}

// endGivenStart finds the chance of ending at y from x, a column at a time.
func (s *solver) endGivenStart() []float64 {
	joint, indicator := make([]float64, s.starts*s.ends), make([]float64, s.ends)
	for y, log := range s.g {
		if log == logZero {
			continue
		}
		indicator[y] = 1
		chance := s.backward.mean(indicator)
		indicator[y] = 0
		for x := range s.starts {
			joint[x*s.ends+y] = chance[s.placeOf(x)]
		}
	}
	return joint
}

// sample draws paths. Each has its own random numbers, so it does not depend on
// how many there are. They move a stage at a time, so that those in one state share its row.
func (s *solver) sample(r *Result, count int, seed uint64) {
	kernel, states := s.kernelRows(r.LogBackward), max(s.starts, s.ends)
	paths, dice, source, user := mdp.NewStaged[int32](count, s.stepCount()+1), make([]rand.PCG, count), slices.Clone(s.source), vec.Counting(states)
	for x, at := range s.place {
		user[at] = int32(x)
	}
	floats.CumSum(source, source)
	now, next := make([][]int, states), make([][]int, states)
	arrive := func(path, t, x int) {
		paths.Row(path)[t], next[x] = user[x], append(next[x], path)
		s.work.progress.Spend(100)
	}
	for path := range dice {
		dice[path] = mdp.Stream(seed, path)
		arrive(path, 0, mdp.DrawFromSums(&dice[path], source))
	}
	for t := range s.stepCount() {
		now, next = next, now
		for x, present := range now {
			if now[x] = nil; present != nil {
				columns, sums := kernel(t, x)
				floats.CumSum(sums, sums)
				for _, path := range present {
					arrive(path, t+1, int(columns[mdp.DrawFromSums(&dice[path], sums)]))
				}
			}
		}
		s.work.progress.Spend(2 * states)
	}
	if r.Paths = paths; s.space == Free {
		r.Trajectories = make([]float64, 0, count*(s.horizon+1)*s.clouds.Dimension)
		for path := range dice {
			r.Trajectories = s.clouds.appendTrajectory(r.Trajectories, int(paths.Row(path)[0]), int(paths.Row(path)[1]), s.horizon, rand.New(&dice[path]))
			s.work.progress.Spend(30 * s.horizon * s.clouds.Dimension)
		}
	}
}
