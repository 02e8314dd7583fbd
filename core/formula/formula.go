// Package formula evaluates a user's formula: at a point, or in interval arithmetic over a cell.
package formula

import (
	"slices"

	"mdpbounds/core/interval"
	"mdpbounds/core/mdp"
)

// Node is a parsed formula: a number, a variable, or an operator or function with its arguments.
type Node struct {
	// Name is "number", "variable", or the operator or function as it is written.
	Name     string
	Number   float64
	Variable int
	Args     []*Node
	// Start and End are the node's place in the text.
	Start, End int

	operation *operation
}

// Formula is a checked Node.
type Formula struct {
	path string
	root *Node
	// operations counts the nodes that have arguments.
	operations int
}

// New checks a formula in some number of variables. path is its place among the user's arguments.
func New(path string, root *Node, variables int) (*Formula, error) {
	f := &Formula{path: path, root: root, operations: root.count()}
	return f, f.check(root, variables)
}

// mistake is an error whose path ends in the node's place, as in cost[4:9].
func (f *Formula) mistake(n *Node, format string, args ...any) error {
	return mdp.Invalid(mdp.Format("%s[%d:%d]", f.path, n.Start, n.End), format, args...)
}

func (f *Formula) check(n *Node, variables int) error {
	switch n.Name {
	case "number":
		if !interval.Point(n.Number).Bounded(mdp.LargestInput) {
			return f.mistake(n, "has the number %v. Give one no larger than 1e100.", n.Number)
		}
		return nil
	case "variable":
		if n.Variable < 0 || n.Variable >= variables {
			return f.mistake(n, "uses a name that has no value there.")
		}
		return nil
	}
	at := slices.IndexFunc(operations, func(o operation) bool { return o.name == n.Name })
	if at < 0 {
		return f.mistake(n, "calls a function that is not known. The choices are %s.", functionNames())
	}
	n.operation = &operations[at]
	if want := n.operation.arguments; len(n.Args) != want {
		return f.mistake(n, "calls %s with the wrong number of arguments: it takes %d, not %d.", n.Name, want, len(n.Args))
	}
	for _, arg := range n.Args {
		if err := f.check(arg, variables); err != nil {
			return err
		}
	}
	return nil
}

func functionNames() string {
	names := ""
	for _, o := range operations {
		if o.name[0] >= 'a' && o.name[0] <= 'z' {
			names += ", " + o.name
		}
	}
	return names[len(", "):]
}

// Work returns about what Enclose takes, in the units of mdp.Progress.
func (f *Formula) Work() int { return 100 + 150*f.operations }

// At returns the formula's value, in floating point.
func (f *Formula) At(variables []float64) float64 { return f.root.at(variables) }

func (n *Node) at(variables []float64) float64 {
	switch {
	case n.operation == nil && n.Name == "number":
		return n.Number
	case n.operation == nil:
		return variables[n.Variable]
	}
	var x [mostArguments]float64
	x[0] = n.Args[0].at(variables)
	if n.operation.enclose == nil {
		if x[0] != 0 {
			return n.Args[1].at(variables)
		}
		return n.Args[2].at(variables)
	}
	for i := 1; i < len(n.Args); i++ {
		x[i] = n.Args[i].at(variables)
	}
	return n.operation.at(x[0], x[1], x[2])
}

// Fault is a part of a formula that has no bound on a cell, or no value.
type Fault struct {
	formula *Formula
	node    *Node
}

// Near returns the fault as an error, which says where it was met.
func (f *Fault) Near(place string) error {
	cause := f.node.operation.fault
	if cause == "" {
		cause = "passes 1e100"
	}
	return f.formula.mistake(f.node, "%s near %s, so nothing can be proved. Change the formula or the box.", cause, place)
}
