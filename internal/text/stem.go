package text

import "bytes"

// stem folds the inflections of an English word, in place: retries, retried and retry are one.
func stem(w []byte) []byte {
	if len(w) < 4 {
		return w
	}
	if ends(w, "s") && !ends(w, "ss") && !ends(w, "us") && !ends(w, "is") {
		w = w[:len(w)-1]
	}
	for _, suffix := range [...]string{"ing", "ed"} {
		if rest := len(w) - len(suffix); ends(w, suffix) && rest >= 3 && bytes.ContainsAny(w[:rest], "aeiouy") {
			w = w[:rest]
			if last := w[rest-1]; rest > 3 && last == w[rest-2] && last != 'l' && last != 's' && last != 'z' {
				w = w[:rest-1]
			}
			break
		}
	}
	switch {
	case len(w) > 3 && ends(w, "e"):
		w = w[:len(w)-1]
	case len(w) > 3 && ends(w, "y"):
		w[len(w)-1] = 'i'
	}
	return w
}

func ends(w []byte, suffix string) bool {
	return len(w) >= len(suffix) && string(w[len(w)-len(suffix):]) == suffix
}
