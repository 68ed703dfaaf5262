package resolve

import (
	"path"
	"slices"
	"strings"

	"github.com/lode/lode/internal/analysis/facts"
	"github.com/lode/lode/internal/base/lists"
)

// A repository may hold several applications. Each has its own URLs, templates and models, often under the same names.

// projectFiles make their folder the top of a project. A Gemfile or a composer.json does not: an engine or a package
// with one of those shares the names of the application around it.
var projectFiles = []string{
	"manage.py", "pyproject.toml", "requirements.txt", "Pipfile", "config.ru", "artisan", "package.json",
	"go.mod", "Cargo.toml", "pom.xml", "build.gradle", "build.gradle.kts", "Program.cs",
}

// projectKey is answered by the projectFiles in a folder, whose path ends in a slash.
func projectKey(folder string) facts.Key { return space(inFiles).named(folder).key(askProject) }

// projectAnswers are those that a file gives by its name alone.
func projectAnswers(file string) []facts.Answer {
	folder, name := path.Split(file)
	if folder == "" || !slices.Contains(projectFiles, name) {
		return nil
	}
	return []facts.Answer{{Key: projectKey(folder)}}
}

// projectsAround lists the folders of the projects that hold a file, the innermost first. The root is left out.
func (r *run) projectsAround(u *unit) []string {
	var folders []string
	for end := strings.LastIndexByte(u.path, '/'); end > 0; end = strings.LastIndexByte(u.path[:end], '/') {
		if folder := u.path[:end+1]; len(r.providers(u.file.Corpus, projectKey(folder))) > 0 {
			folders = append(folders, folder)
		}
	}
	return folders
}

// inOwnProject keeps those of files that lie in the innermost project around u which has any. Without one, it keeps all.
func (r *run) inOwnProject(u *unit, files []File) []File {
	if len(files) < 2 {
		return files
	}
	for _, folder := range r.projectsAround(u) {
		if own := lists.Filter(files, func(f File) bool { return strings.HasPrefix(r.u.Path(f), folder) }); len(own) > 0 {
			return own
		}
	}
	return files
}

// Projects lists the folders of the projects around the file, the innermost first. Each ends in a slash.
func (c *Context) Projects() []string { return c.r.projectsAround(c.r.root) }
