// Package lists has the few slice helpers that package slices lacks.
package lists

// Map converts each item. The result is never nil, so it is [] in JSON.
func Map[S, T any](items []S, convert func(S) T) []T {
	converted := make([]T, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}

// Filter returns the items that keep accepts, in a new slice.
func Filter[T any](items []T, keep func(T) bool) []T {
	var room [usualLength]bool
	verdicts, count := judge(room[:0], items, keep)
	return pick(items, verdicts, true, count)
}

// Count returns the number of items that test accepts.
func Count[T any](items []T, test func(T) bool) int {
	count := 0
	for _, item := range items {
		if test(item) {
			count++
		}
	}
	return count
}

// usualLength is the number of verdicts that fit on the stack.
const usualLength = 256

// judge appends test's verdict on each item, and counts those that it accepts. The result can then be made in one
// piece: growing the lists of a large refs took a tenth of its time.
func judge[T any](verdicts []bool, items []T, test func(T) bool) (_ []bool, accepted int) {
	for _, item := range items {
		verdict := test(item)
		verdicts = append(verdicts, verdict)
		if verdict {
			accepted++
		}
	}
	return verdicts, accepted
}

// pick returns the count items with the wanted verdict, or nil for none.
func pick[T any](items []T, verdicts []bool, wanted bool, count int) []T {
	if count == 0 {
		return nil
	}
	picked := make([]T, 0, count)
	for i, verdict := range verdicts {
		if verdict == wanted {
			picked = append(picked, items[i])
		}
	}
	return picked
}

// Head returns the first limit items. A limit of 0 means all.
func Head[T any](items []T, limit int) []T {
	if limit <= 0 {
		return items
	}
	return items[:min(limit, len(items))]
}

// UniqueBy keeps the first item of each key, in a new slice.
func UniqueBy[T any, K comparable](items []T, key func(T) K) []T {
	seen := map[K]bool{}
	return Filter(items, func(item T) bool {
		k := key(item)
		first := !seen[k]
		seen[k] = true
		return first
	})
}

// Unique keeps the first of equal items, in a new slice.
func Unique[T comparable](items []T) []T {
	return UniqueBy(items, func(item T) T { return item })
}

// FalseFirst compares two flags for sorting.
func FalseFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case b:
		return -1
	}
	return 1
}
