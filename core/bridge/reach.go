package bridge

import (
	"cmp"
	"math"
	"slices"

	"mdpbounds/core/internal/vec"
)

// Proof shows that the target is unreachable. It puts the mass Needed on
// Targets, but the only starts that can end there are Sources, whose mass
// Available is less. So every law ends at least 2·(Needed − Available) from it in L1.
type Proof struct {
	Targets, Sources  []int32
	Needed, Available float64
}

// exceeds says whether no law can end within tolerance of the target, even allowing for rounding in the sums.
func (p *Proof) exceeds(tolerance float64) bool {
	return p != nil && 2*(p.Needed-p.Available) > max(tolerance, 0x1p-52*float64(len(p.Targets)+len(p.Sources)+4))
}

// obstacles is what is known of why the target cannot be reached.
type obstacles struct {
	proof *Proof
	// share orders the target's states by how much of their mass the aim leaves them.
	share []float64
	// stranded is the log of the law in which those starts end that reach no state of the target.
	stranded []float64
}

// dropImpossible takes out of the aim the states that no start reaches, and provides for the starts that reach no target.
func (s *solver) dropImpossible() {
	s.share = make([]float64, len(s.g))
	hasZeros := false
	for y, log := range s.forward.apply(s.logSource) {
		if log > logZero {
			s.share[y] = 1
		}
		hasZeros = hasZeros || log == logZero || s.target[y] == 0
	}
	if hasZeros {
		s.findNearest()
	}
}

// pool is consecutive states of an order, with the target's mass there and the mass that arrives.
type pool struct {
	end             int
	wanted, arrives float64
}

// findNearest looks for a proof among the level sets of g, which grows without
// bound on any set that is short of mass. It says whether it changed the aim.
//
// Order the target's states from the most to the least wanting, and send each
// start to the first that it can reach. Pooling neighbours until their shares
// increase gives the law nearest to the target that the leading sets of this
// order allow. A later order refines the pools by g, so the aim only improves,
// and an aim that is reached is the nearest law of all.
func (s *solver) findNearest() bool {
	if s.reach == nil {
		return false
	}
	n := len(s.g)
	order := slices.DeleteFunc(vec.Counting(n), func(y int32) bool { return s.target[y] == 0 })
	slices.SortFunc(order, func(x, y int32) int {
		s.work.progress.Spend(20)
		return cmp.Or(cmp.Compare(s.share[x], s.share[y]), cmp.Compare(s.g[y], s.g[x]), int(x-y))
	})
	rank := slices.Repeat([]float64{-float64(n)}, n)
	for k, y := range order {
		rank[y] = -float64(k)
	}
	first, arrives := s.reach(rank), make([]float64, n+1)
	for x, p := range s.source {
		arrives[int(-first[x])] += p
	}
	var pools []pool
	worst, shortfall, deepest := 0, 0.0, 0.0
	for k, y := range order {
		if shortfall += s.target[y] - arrives[k]; shortfall > deepest {
			worst, deepest = k+1, shortfall
		}
		last := pool{k + 1, s.target[y], arrives[k]}
		for ; len(pools) > 0 && pools[len(pools)-1].share() >= last.share(); pools = pools[:len(pools)-1] {
			last.wanted, last.arrives = last.wanted+pools[len(pools)-1].wanted, last.arrives+pools[len(pools)-1].arrives
		}
		pools = append(pools, last)
	}
	if len(pools) == 1 && arrives[n] == 0 {
		return false
	}
	s.prove(order[:worst], first)
	aim, logAim, from := make([]float64, n), logOf(s.target), 0
	for _, p := range pools {
		logs := logOf([]float64{p.arrives, p.wanted})
		for _, y := range order[from:p.end] {
			s.share[y], aim[y] = p.share(), s.target[y]/p.wanted*p.arrives
			logAim[y] += logs[0] - logs[1]
		}
		from = p.end
	}
	if arrives[n] > 0 {
		s.strand(logAim, first)
		vec.Exp(aim, logAim, 0)
	}
	s.aim, s.logAim = aim, logAim
	return true
}

// share is arrives over wanted, scaled so as not to overflow. It is 0 only if nothing arrives.
func (p pool) share() float64 {
	return max(p.arrives/(p.wanted*0x1p60), min(p.arrives, math.SmallestNonzeroFloat64))
}

// strand adds to the aim where the reference takes the starts that can reach no state of the target.
func (s *solver) strand(logAim, first []float64) {
	if s.stranded == nil {
		logs := slices.Clone(s.logSource)
		for x := range logs {
			if first[x] > -float64(s.ends) {
				logs[x] = logZero
			}
		}
		s.stranded = stream(s.steps.forward, logs, s.work.progress, func(int, []float64) {})
	}
	for y, log := range s.stranded {
		if log > logZero {
			logAim[y] = log
		}
	}
}

// prove keeps the proof that the leading states of an order give, if it is the strongest so far.
func (s *solver) prove(targets []int32, first []float64) {
	proof := &Proof{Targets: append([]int32{}, targets...), Sources: []int32{}}
	slices.Sort(proof.Targets)
	for _, y := range proof.Targets {
		proof.Needed += s.target[y]
	}
	for x := range first {
		if s.source[x] > 0 && first[x] > -float64(len(targets)) {
			proof.Sources, proof.Available = append(proof.Sources, int32(x)), proof.Available+s.source[x]
		}
	}
	if s.proof == nil || proof.Needed-proof.Available > s.proof.Needed-s.proof.Available {
		s.proof = proof
	}
}
