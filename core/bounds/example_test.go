package bounds_test

import (
	"fmt"

	"mdpbounds/core/ambiguity"
	"mdpbounds/core/bounds"
	"mdpbounds/core/mdp"
	"mdpbounds/core/uncertainty"
)

// A machine is good or worn. Action 0 runs it, and action 1 repairs it.
func machine(wear, wornCost float64) *mdp.Model {
	m, err := mdp.FromTables(mdp.Tables{
		Cost:        [][]float64{{0, 3}, {wornCost, 3}},
		Transitions: [][][]float64{{{1 - wear, wear}, {1, 0}}, {{0, 1}, {1, 0}}},
		Horizon:     2,
	})
	if err != nil {
		panic(err)
	}
	return m
}

func ExampleCompare() {
	result, err := bounds.Compare(machine(0.5, 2), machine(0.25, 0.5), bounds.Options{})
	if err != nil {
		panic(err)
	}
	fmt.Printf("loses %.2f, and is proved to lose at most %.2f\n", result.Exact.Summary.Worst, result.Summary.Worst)
	// Output: loses 1.00, and is proved to lose at most 3.00
}

func ExampleWithin() {
	result, err := bounds.Within(machine(0.25, 0.5), uncertainty.Ball(ambiguity.TV, 0.02, 0.1), bounds.Options{})
	if err != nil {
		panic(err)
	}
	fmt.Println(result.Least.Row(0), result.ProvedOptimal.Row(0))
	// Output: [0 0] [1 1]
}

func ExampleWithin_refusal() {
	_, err := bounds.Within(machine(0.25, 0.5), uncertainty.Ball(ambiguity.TV, -0.5, 0), bounds.Options{})
	fmt.Println(err)
	_, err = bounds.Compare(machine(0.5, 2), machine(0.25, 0.5), bounds.Options{Bounds: []string{"Signed"}})
	fmt.Println(err)
	longer := *machine(0.5, 2)
	longer.Horizon = 20
	_, err = bounds.Compare(&longer, machine(0.25, 0.5), bounds.Options{})
	fmt.Println(err)
	// Output:
	// abstraction.errors.transitions is -0.5. The size of an error cannot be negative.
	// options.bounds[0] is "Signed", which is no bound. Give one of signed, absolute, supNorm, ipm, ipmSupNorm, robust, paired.
	// abstraction.model.horizon is 2, but the true model's is 20. Leave it out, or make them agree.
}
