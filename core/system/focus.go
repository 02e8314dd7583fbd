package system

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"mdpbounds/core/interval"
	"mdpbounds/core/mdp"
)

// focus says where to spend fine cells. For each coordinate it has even bins, and the share of
// the cells that lie below each of their edges. It decides only how tight an enclosure is.
type focus [][]float64

const (
	focusBins = 64
	// focusSteps is how many steps of each policy are simulated.
	focusSteps = 20_000
	// focusPower lies between 1/3, which is best where the excess is of second order, and 1/2, for first order.
	focusPower = 0.4
	// evenShare of the cells is spread evenly, for the states that are not visited.
	evenShare = 0.4
)

// focusOn puts cells where some policies go from the initial law, since an enclosure's excess is summed along their paths.
func (s *System) focusOn(policies []Policy, initial Initial, progress *mdp.Progress) focus {
	f := make(focus, len(s.State))
	for k := range f {
		f[k] = make([]float64, focusBins+1)
	}
	for _, policy := range policies {
		s.wander(initial, focusSteps, progress, func(t int, x []float64, weight float64) int32 {
			for k := range f {
				side := s.State[k].Side
				bin := int((x[k] - side.Low) / width(side) * focusBins)
				for near := max(0, bin-1); near <= min(focusBins-1, bin+1); near++ {
					f[k][near+1] += weight
				}
			}
			return mdp.AtStage(policy.Actions, t)[policy.Cells.Locate(x)]
		})
	}
	for _, shares := range f {
		for i, visits := range shares {
			shares[i] = math.Pow(visits, focusPower)
		}
		floats.CumSum(shares, shares)
		for i := range shares {
			shares[i] = (1-evenShare)*shares[i]/shares[focusBins] + evenShare*float64(i)/focusBins
		}
	}
	return f
}

// refine splits each cell, so that coordinate k has about counts[k] in all.
func (f focus) refine(coarse Cells, counts []int) Cells {
	fine := make(Cells, len(coarse))
	for k, edges := range coarse {
		shares, side := f[k], interval.Interval{Low: edges[0], High: edges[len(edges)-1]}
		shareBelow := func(x float64) float64 {
			at := (x - side.Low) / width(side) * focusBins
			bin := min(int(at), focusBins-1)
			return shares[bin] + (at-float64(bin))*(shares[bin+1]-shares[bin])
		}
		pointAbove := func(share float64) float64 {
			bin := place(shares, share)
			return side.Low + width(side)*(float64(bin)+(share-shares[bin])/(shares[bin+1]-shares[bin]))/focusBins
		}
		// A solution shows these edges, so they get no more digits than they need.
		scale := math.Pow(10, math.Ceil(math.Log10(100*float64(counts[k])/width(side))))
		for i, edge := range edges[:len(edges)-1] {
			from, to := shareBelow(edge), shareBelow(edges[i+1])
			parts := math.Round((to - from) * float64(counts[k]))
			fine[k] = append(fine[k], edge)
			for part := 1.0; part < parts; part++ {
				cut := math.Round(pointAbove(from+(to-from)*part/parts)*scale)/scale + 0
				fine[k] = append(fine[k], min(edges[i+1], max(edge, cut)))
			}
		}
		fine[k] = slices.Compact(append(fine[k], side.High))
	}
	return fine
}

// mostAspect is how many times the cells of another that a coordinate may get.
const mostAspect = 4

// aspect returns a factor for each coordinate's number of cells. On a coordinate with no noise,
// the policy's value jumps at each cut, and a cell whose image straddles one is in doubt by the whole
// jump. So cells should be narrow in the directions that widen those images.
func (o *operator) aspect() []float64 {
	d := len(o.cells)
	widening, total := make([]float64, d), 0.0
	for i := range o.images {
		if x := &o.system.State[i%d]; x.Noise == nil {
			for k := range widening {
				share := math.Abs(o.images[i].Planes.Slope[k]) / width(x.Side)
				widening[k], total = widening[k]+share, total+share
			}
		}
	}
	factors, product := slices.Repeat([]float64{1}, d), 1.0
	if total == 0 {
		return factors
	}
	for k := range factors {
		factors[k] = max(widening[k], slices.Max(widening)/mostAspect)
		product *= factors[k] / total
	}
	for k := range factors {
		factors[k] /= total * math.Pow(product, 1/float64(d))
	}
	return factors
}
