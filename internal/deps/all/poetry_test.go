package all

import (
	"crypto/sha256"
	"encoding/base64"
	"os"
	"path/filepath"
	"testing"
)

// Poetry names an environment after a hash of the project's path, which no fixture can spell.
func TestPoetryEnvironment(t *testing.T) {
	f := lay(t, "testdata/python-path.txtar", asIs)
	write := func(file, text string) {
		must(t, os.MkdirAll(filepath.Dir(filepath.Join(f.top, file)), 0o777))
		must(t, os.WriteFile(filepath.Join(f.top, file), []byte(text), 0o666))
	}
	write("repo/pyproject.toml", "[project]\ndependencies = [\"lib\"]\n")
	sum := sha256.Sum256([]byte(filepath.Join(f.top, "repo")))
	name := "app-" + base64.URLEncoding.EncodeToString(sum[:])[:8]
	t.Setenv("POETRY_CONFIG_DIR", filepath.Join(f.top, "config"))
	for _, c := range []struct{ file, setting, home, version string }{
		{"config/config.toml", `cache-dir = "~/big"`, "home/big/virtualenvs", "2"},
		{"repo/poetry.toml", `virtualenvs.path = "{cache-dir}/mine"`, "home/big/mine", "3"},
	} {
		write(c.file, c.setting)
		write(c.home+"/envs.toml", "["+name+"]\nminor = \"3.10\"\n")
		for minor, version := range map[string]string{"3.10": c.version, "3.9": "0"} {
			write(c.home+"/"+name+"-py"+minor+"/lib/python"+minor+"/site-packages/lib-1.dist-info/METADATA", "Name: lib\nVersion: "+version)
		}
		env := Ecosystems.Discover(f.project())
		if found := env.Find("lib"); len(found) != 1 || env.Packages[found[0]].Version != c.version {
			t.Errorf("with %s: found %+v, want lib %s", c.setting, env.Packages, c.version)
		}
	}
}
