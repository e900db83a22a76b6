package finding

import "sort"

// Sort puts findings in the order of their paths, and keeps that of those at one path. It uses
// package sort, since a generic sort would add its own code to every program.
func Sort(findings []Finding) { sort.Stable(byPath(findings)) }

type byPath []Finding

func (f byPath) Len() int           { return len(f) }
func (f byPath) Less(i, j int) bool { return f[i].Path.Compare(f[j].Path) < 0 }
func (f byPath) Swap(i, j int)      { f[i], f[j] = f[j], f[i] }
