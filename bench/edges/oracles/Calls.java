// Prints what javac says that each call in a folder's Java files means, as the table that bench/edges reads.
// Libraries are taken from CLASSPATH; a call that does not compile without them is left out.

import com.sun.source.tree.*;
import com.sun.source.util.*;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.*;
import java.util.*;
import javax.lang.model.element.*;
import javax.lang.model.type.TypeKind;
import javax.tools.*;

public class Calls {
    static final Map<Element, String> places = new HashMap<>();
    static final PrintStream out = new PrintStream(new java.io.BufferedOutputStream(System.out), false, StandardCharsets.UTF_8);
    static Path root;
    static Trees trees;

    public static void main(String[] args) throws Exception {
        root = Path.of(args[0]).toRealPath();
        JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
        StandardJavaFileManager files = compiler.getStandardFileManager(null, null, StandardCharsets.UTF_8);
        List<Path> sources;
        try (var walk = Files.walk(root)) {
            sources = walk.filter(p -> p.toString().endsWith(".java") && !p.endsWith("module-info.java")).sorted().toList();
        }
        List<String> options = List.of("-proc:none", "-nowarn", "-XDshould-stop.ifError=FLOW", "-cp", System.getenv().getOrDefault("CLASSPATH", ""));
        JavacTask task = (JavacTask) compiler.getTask(null, files, d -> {}, options, null, files.getJavaFileObjectsFromPaths(sources));
        var units = task.parse();
        task.analyze();
        trees = Trees.instance(task);
        units.forEach(unit -> new Declarations().scan(unit, null));
        units.forEach(unit -> new Sites().scan(unit, null));
        out.flush();
    }

    abstract static class Scanner extends TreePathScanner<Void, Void> {
        CompilationUnitTree unit() { return getCurrentPath().getCompilationUnit(); }
        String path() { return root.relativize(Path.of(unit().getSourceFile().toUri())).toString().replace('\\', '/'); }
        long line(long position) { return unit().getLineMap().getLineNumber(Math.max(position, 0)); }
        long first(Tree t) { return line(trees.getSourcePositions().getStartPosition(unit(), t)); }
        long last(Tree t) { return Math.max(first(t), line(trees.getSourcePositions().getEndPosition(unit(), t))); }
    }

    static class Declarations extends Scanner {
        void place(Tree t, long last) { places.put(trees.getElement(getCurrentPath()), path() + "\t" + first(t) + "\t" + last); }

        @Override public Void visitClass(ClassTree t, Void v) {
            place(t, last(t));
            return super.visitClass(t, v);
        }

        @Override public Void visitMethod(MethodTree t, Void v) {
            place(t, t.getBody() == null ? last(t) : first(t.getBody()));
            return super.visitMethod(t, v);
        }
    }

    static class Sites extends Scanner {
        // A constructor is known by its class, to which lode's edge leads.
        void print(Tree call, Tree name, Element target) {
            if (target == null || target.asType().getKind() == TypeKind.ERROR || trees.getSourcePositions().getEndPosition(unit(), call) < 0) return;
            if (target.getKind() == ElementKind.CONSTRUCTOR) target = target.getEnclosingElement();
            out.println(path() + "\t" + first(call) + "\t" + last(name) + "\t" + target.getSimpleName() + "\t" + places.getOrDefault(target, "-\t0\t0"));
        }

        Element element(Tree t) { return trees.getElement(new TreePath(getCurrentPath(), t)); }

        @Override public Void visitMethodInvocation(MethodInvocationTree t, Void v) {
            if (element(t.getMethodSelect()) instanceof ExecutableElement method) print(t, t.getMethodSelect(), method);
            return super.visitMethodInvocation(t, v);
        }

        @Override public Void visitNewClass(NewClassTree t, Void v) {
            boolean constant = getCurrentPath().getParentPath().getLeaf() instanceof VariableTree
                && trees.getElement(getCurrentPath().getParentPath()).getKind() == ElementKind.ENUM_CONSTANT;
            if (!constant) print(t, t.getIdentifier(), element(t.getIdentifier()));
            return super.visitNewClass(t, v);
        }
    }
}
