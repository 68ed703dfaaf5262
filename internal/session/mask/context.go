package mask

import (
	"slices"
	"strings"
)

const (
	// maxGap is how much space and punctuation may lie between a name and its value.
	maxGap       = 32
	minGenerated = 20
)

// namedSecret returns where a secret starts in the word s[from:to], or -1. It
// works back from a value to the words before it, and so needs no particular
// syntax: a call's arguments, a typed variable, an XML element, a command line.
func namedSecret(s string, from, to int) int {
	w, before := s[from:to], s[max(0, from-4*maxGap):from]
	if strings.HasPrefix(w, "-p") && len(w) > 4 && strings.HasSuffix(before, " ") {
		if line := before[strings.LastIndexAny(before, "\n|&;")+1:]; strings.Contains(line, "mysql") || strings.Contains(line, "mariadb") {
			return from + len("-p")
		}
	}
	if len(w) < minPassword || len(w) > 5*maxSample || !strings.ContainsAny(w, "0123456789") {
		return -1
	}
	name, gap, rest := lastWord(before)
	chinese := strings.TrimRight(before, " :：是为`\"'")
	switch {
	case gap == ">" && strings.HasSuffix(rest, "<") && secretName(name) && random(w):
		return from
	case len(before) > 0 && before[len(before)-1] >= 0x80 || len(w) >= minGenerated:
		if slices.ContainsFunc([]string{"密码", "密钥", "口令", "令牌"}, func(n string) bool { return strings.HasSuffix(chinese, n) }) &&
			(len(chinese) < len(before) && random(w) || generated(w)) {
			return from
		}
	}
	if !generated(w) {
		return -1
	}
	if gap == ":" && strings.HasPrefix(w, "AA") && len(name) >= 8 && strings.Trim(name[len(name)-8:], "0123456789") == "" {
		return from // a Telegram bot's
	}
	switch strings.ToLower(name) {
	case "key", "sig", "signature", "auth", "sessionid", "client-key-data", "x-amz-signature":
		// These also name much else, such as records by their UUID.
		if strings.ContainsAny(gap, "=:") && !strings.Contains(gap, "\n") && strings.Count(w, "-") < 3 {
			return from
		}
	case "value", "str", "string":
		if !strings.Contains(gap, "\n") {
			name, _, _ = lastWord(rest)
		}
	}
	if !strings.Contains(gap, "\n") && (secretName(name) || qualifiedName(name)) {
		return from
	}
	return -1
}

// lastWord splits text into its last word, what follows that, and what comes before.
func lastWord(text string) (w, gap, rest string) {
	end := len(text)
	for end > 0 && len(text)-end < maxGap && strings.IndexByte(" \t\r\n\"'`\\=:,]>&", text[end-1]) >= 0 {
		end--
	}
	start := end
	for start > 0 && classes[text[start-1]] == word && text[start-1] != '/' {
		start--
	}
	return text[start:end], text[end:], text[:start]
}

// qualifiedName reports a variable such as API_KEY_2 or GITHUB_TOKEN_PROD.
func qualifiedName(name string) bool {
	cut := strings.LastIndexByte(name, '_')
	return cut > 0 && name == strings.ToUpper(name) && name[cut:] != "_ID" && secretName(name[:cut])
}

// generated reports a long word in which digits, capitals and small letters alternate as in no name or path.
func generated(w string) bool {
	if len(w) < minGenerated || w[0] == '/' || wordy(strings.ReplaceAll(w, "/", "-")) {
		return false
	}
	digit := func(c byte) bool { return c >= '0' && c <= '9' }
	changes := 0
	for i := 1; i < len(w); i++ {
		if a, b := w[i-1], w[i]; alnum(a) && alnum(b) && (digit(a) != digit(b) || a >= 'a' && b < 'a') {
			changes++
		}
	}
	return changes*5 >= len(w) && strings.ContainsAny(w, "0123456789")
}

// plainPassword reports whether s[from:to], unquoted after the name at s[name:],
// is a password in a settings file or a connection string, not a variable or a type.
func plainPassword(s string, name, from, to int) bool {
	value, lower := s[from:to], strings.ToLower(s[from:to])
	if len(value) < 6 || strings.ContainsAny(value, "._?|") {
		return false
	}
	if name > 0 && s[name-1] == ';' && s[from-1] == '=' {
		return true
	}
	switch lower {
	case "string", "boolean", "object", "required", "optional", "undefined", "varchar":
		return false
	}
	shouted := s[name:from] == strings.ToUpper(s[name:from])
	return (to == len(s) || s[to] == '\n' || s[to] == '\r') && startsLine(s, name) &&
		(shouted || value == lower && !strings.Contains(lower, "pass") && !strings.Contains(lower, "pwd"))
}

// startsLine allows an indent, a list's dash, and the line numbers that tools print.
func startsLine(s string, at int) bool {
	before := strings.TrimRight(s[max(0, at-2*maxGap):at], " \t-0123456789→")
	return before == "" || strings.HasSuffix(before, "\n")
}
