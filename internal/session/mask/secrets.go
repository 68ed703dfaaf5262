package mask

import "strings"

// maxSample is how much of a value decides whether it is a secret, which keeps the scan linear.
const maxSample = 200

// tokenPrefixes returns the issuers' prefixes that start with c.
func tokenPrefixes(c byte) string {
	switch c {
	case 'A':
		return "AKIA ASIA ABIA ACCA AIza AGE-SECRET-KEY- ATATT"
	case 'G':
		return "GOCSPX-"
	case 'S':
		return "SG."
	case 'd':
		return "dop_v1_ doo_v1_ dckr_pat_"
	case 'e':
		return "eyJ"
	case 'g':
		return "ghp_ gho_ ghs_ ghu_ ghr_ github_pat_ glpat- glrt- gsk_"
	case 'h':
		return "hf_"
	case 'l':
		return "lin_api_"
	case 'n':
		return "npm_ ntn_"
	case 'p':
		return "pypi- pplx-"
	case 'r':
		return "rk_live_ rk_test_ r8_"
	case 's':
		return "sk- sk_live_ sk_test_ shpat_ shpss_ sbp_ sntrys_"
	case 'w':
		return "whsec_"
	case 'x':
		return "xoxa- xoxb- xoxe- xoxp- xoxr- xoxs- xapp- xai-"
	case 'y':
		return "ya29."
	}
	return ""
}

// tokenEnd returns the end of a token with a known prefix at s[i:], or 0.
func tokenEnd(s string, i int) int {
	prefixes := tokenPrefixes(s[i])
	if prefixes == "" {
		return 0
	}
	for prefix := range strings.SplitSeq(prefixes, " ") {
		if !strings.HasPrefix(s[i:], prefix) {
			continue
		}
		dotted := prefix == "eyJ" || strings.HasSuffix(prefix, ".")
		start := i + len(prefix)
		sample := tokenBody(s[start:min(len(s), start+maxSample)], dotted)
		if len(sample) < minToken || wordy(sample) || prefix == "eyJ" && len(sample) < maxSample && !strings.Contains(sample, ".") {
			continue
		}
		return start + len(tokenBody(s[start:], dotted))
	}
	return 0
}

func tokenBody(s string, dotted bool) string {
	end := 0
	for end < len(s) && (alnum(s[end]) || s[end] == '-' || s[end] == '_' || dotted && s[end] == '.') {
		end++
	}
	return strings.TrimRight(s[:end], ".")
}

// wordy reports whether s is short words joined by dashes or underscores, as in
// npm_package_config_name or sk-learn-compatible-model.
func wordy(s string) bool {
	run := 0
	for i := range len(s) {
		if c := s[i]; c == '-' || c == '_' {
			run = 0
		} else if run++; run > 14 || c >= '0' && c <= '9' && run > 4 {
			return false
		}
	}
	return true
}

// privateKeyEnd returns the end of the PEM or PGP private key whose first line
// starts in the word s[from:to], or 0. A key that was cut off ends with its base64.
func privateKeyEnd(s string, from, to int) int {
	if !strings.HasSuffix(s[from:to], "-----BEGIN") {
		return 0
	}
	label, _, ok := strings.Cut(s[to:min(len(s), to+60)], "-----")
	if !ok || !strings.Contains(label, "PRIVATE KEY") {
		return 0
	}
	const maxKey = 16 << 10
	body := to + len(label) + len("-----")
	footer := "-----END" + label + "-----"
	if n := strings.Index(s[body:min(len(s), body+maxKey)], footer); n >= 0 {
		return body + n + len(footer)
	}
	end := body
	for i := body; i < len(s) && i-end < 48; { // line numbers and headers may lie between rows
		stop := wordEnd(s, i)
		if stop-i >= minToken {
			end = stop
		}
		i = max(stop, i+1)
	}
	return end
}

// secretName reports whether a variable, field or flag is named like a secret.
func secretName(name string) bool {
	if len(name) < 3 || strings.IndexByte("ydnthesl", name[len(name)-1]|0x20) < 0 {
		return false
	}
	var buf [24]byte
	n := len(buf)
	for i := len(name) - 1; i >= 0 && n > 0; i-- {
		if alnum(name[i]) {
			n--
			buf[n] = name[i] | 0x20
		}
	}
	tail := string(buf[n:])
	for _, suffix := range [...]string{"password", "passwd", "passphrase", "secret", "token", "apikey", "accesskey",
		"secretkey", "privatekey", "accountkey", "signingkey", "encryptionkey", "masterkey", "authkey", "licensekey",
		"keybase", "credential", "credentials", "authorization", "cookie"} {
		if strings.HasSuffix(tail, suffix) {
			return true
		}
	}
	return strings.HasSuffix(name, "_KEY") || strings.HasSuffix(name, "_PASS") || strings.HasSuffix(name, "_PWD") || name == "_auth" || name == "Pwd"
}

// assignment looks at the : or = at s[at] and returns where to go on.
func (m *masker) assignment(at int) int {
	s := m.s
	if strings.HasPrefix(s[at:], "://") {
		return m.urlPassword(at + 3)
	}
	end := at
	for end > 0 && at-end < maxGap && (s[end-1] == ' ' || s[end-1] == '"' || s[end-1] == '\'' || s[end-1] == '\\' || s[end-1] == ']') {
		end--
	}
	start := end
	for start > 0 && end-start < 40 && classes[s[start-1]] == word {
		start--
	}
	name := s[start:end]
	if !secretName(name) {
		return at + 1
	}
	from := at + 1
	if from < len(s) && (s[at] == ':' && s[from] == '=' || s[from] == '>') {
		from++
	}
	for from < len(s) && (s[from] == ' ' || s[from] == '\t' || s[from] == '\\') {
		from++
	}
	quoted := from < len(s) && (s[from] == '"' || s[from] == '\'' || s[from] == '`')
	if quoted {
		from++
	}
	for _, scheme := range [...]string{"Bearer ", "Basic ", "Token ", "token ", "bearer "} {
		if strings.HasPrefix(s[from:], scheme) {
			from += len(scheme)
		}
	}
	to := valueEnd(s[:min(len(s), from+maxSample)], from)
	if quoted { // a literal may hold any punctuation
		rest := s[to:min(len(s), from+maxSample)]
		if n := strings.IndexAny(rest, s[from-1:from]+" \t\n\\"); n > 0 && to > from && rest[n] == s[from-1] {
			to += n
		}
	}
	value := s[from:to]
	if value == "" || strings.IndexByte("$%{<[(*=:", value[0]) >= 0 || strings.HasPrefix(value, "-----") ||
		!quoted && to < len(s) && (s[to] == '(' || s[to] == '[') {
		return at + 1 // a placeholder, a comparison, a call, or a key that has its own rule
	}
	// In source code the value is usually a name. It is a secret if it looks
	// random, or is a literal password.
	setting := s[at] == '=' && end == at && from == at+1 && name == strings.ToUpper(name)
	lower := strings.ToLower(name)
	password := strings.Contains(lower, "pass") || strings.HasSuffix(lower, "pwd")
	code := !quoted && !setting && identifier(value)
	if random(value) && !code || password && !quoted && plainPassword(s, start, from, to) || (quoted || setting) && (password && len(value) >= 4 || len(value) >= minToken && !wordy(value)) {
		to = valueEnd(s, to)
		if n := strings.IndexAny(s[to:min(len(s), to+80)], "\"'`\n"); quoted && password && n > 0 && s[to+n] != '\n' && s[to+n-1] != '\\' {
			to += n
		}
		return m.replace(from, to, Secret)
	}
	return at + 1
}

// secretAfter finds the secret that the word s[from:to] and a space announce:
// a scheme of authorisation, a flag, or "the password is". end is 0 if there is none.
func secretAfter(s string, from, to int) (start, end int) {
	start, least := to+1, 0
	switch w := s[from:to]; {
	case strings.EqualFold(w, "bearer") || w == "Basic":
		least = 12
	case w == "password": // as in .netrc and SQL; in prose, a word such as argon2id may follow
		if v := s[start:valueEnd(s[:min(len(s), start+maxSample)], start)]; v == strings.ToLower(v) || v == strings.ToUpper(v) {
			return 0, 0
		}
	case w == "is":
		if !secretName(strings.TrimSuffix(s[max(0, from-24):from], " ")) {
			return 0, 0
		}
	case w == "-u" || w == "--user":
		colon := strings.IndexByte(s[start:valueEnd(s, start)], ':')
		if colon < 0 {
			return 0, 0
		}
		start += colon + 1
	case !strings.HasPrefix(w, "--") || !secretName(w):
		return 0, 0
	}
	if start < len(s) && strings.IndexByte("\"'`", s[start]) >= 0 {
		start++
	}
	if v := strings.TrimRight(s[start:valueEnd(s, start)], "."); len(v) >= least && random(v) && v[0] != '$' {
		return start, start + len(v)
	}
	return 0, 0
}

func valueEnd(s string, i int) int {
	for i < len(s) && s[i] > ' ' && s[i] < 0x7f && strings.IndexByte("\"'`\\,;&()[]<>}", s[i]) < 0 {
		i++
	}
	return i
}

// identifier reports whether a value reads as a name with a number inside, such as base64Token.
func identifier(v string) bool {
	digits := strings.IndexAny(v, "0123456789")
	if digits < 2 || strings.ToLower(v[:digits]) != v[:digits] {
		return false
	}
	rest := strings.TrimLeft(v[digits:], "0123456789")
	return len(v)-len(rest)-digits <= 3 && len(rest) > 2 && len(rest) < 16 && !strings.ContainsAny(rest, "0123456789!@#%^*+/") && !random(rest) &&
		(rest[0] == '_' || rest[0] < 'a')
}

// random reports whether a value looks generated rather than like a name in code.
func random(v string) bool {
	var digits, letters, changes int
	for i := range len(v) {
		switch c := v[i]; {
		case c >= '0' && c <= '9':
			digits++
		case alnum(c):
			letters++
			if i > 0 && c < 'a' && v[i-1] >= 'a' {
				changes++
			}
		}
	}
	if dot := strings.IndexByte(v, '.'); dot >= 0 && digits < 3 && len(v) < 40 {
		return false // a selector such as cfg.oauth2Token
	}
	return len(v) >= 7 && digits > 0 && letters > 0 || len(v) >= minToken && (changes*5 >= len(v) || letters == 0 && digits > 0)
}

// urlPassword masks the password of user:password@host at s[from:].
func (m *masker) urlPassword(from int) int {
	s := m.s
	colon, at := -1, -1
	for i := from; i < len(s) && i < from+300 && s[i] > ' ' && strings.IndexByte("/\"'`<>", s[i]) < 0; i++ {
		if s[i] == ':' && colon < 0 {
			colon = i
		} else if s[i] == '@' {
			at = i
		}
	}
	if user := wordEnd(s[:max(at, from)], from); generated(s[from:user]) { // a token in the user's place
		m.replace(from, user, Secret)
	}
	if colon >= 0 && at > colon+1 && strings.IndexByte("$%{[", s[colon+1]) < 0 {
		return m.replace(colon+1, at, Secret)
	}
	for _, hook := range [...]string{"hooks.slack.com/services/", "discord.com/api/webhooks/"} {
		if strings.HasPrefix(s[from:], hook) {
			return m.replace(from+len(hook), wordEnd(s, from+len(hook)), Secret)
		}
	}
	return from
}
