// Package golden holds what the SDK makes of one wide set of declarations, from each source: the
// schemas, the TypeScript, and the verdicts on generated inputs. A change to any of them shows in a diff.
package golden
