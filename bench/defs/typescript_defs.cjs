// Prints the functions, methods and types of the files named on stdin, by the TypeScript compiler.
const fs = require("fs");
const ts = require("typescript");

const declares = [
  ts.isFunctionDeclaration, ts.isMethodDeclaration, ts.isAccessor, ts.isConstructorDeclaration,
  ts.isClassDeclaration, ts.isInterfaceDeclaration, ts.isTypeAliasDeclaration, ts.isEnumDeclaration,
];

function isDefinition(node) {
  if (ts.isMethodSignature(node)) return ts.isInterfaceDeclaration(node.parent);
  if (ts.isVariableDeclaration(node) || ts.isPropertyDeclaration(node)) {
    const value = node.initializer;
    return value && (ts.isArrowFunction(value) || ts.isFunctionExpression(value) || ts.isClassExpression(value));
  }
  return declares.some((is) => is(node));
}

for (const path of fs.readFileSync(0, "utf8").split("\n").filter(Boolean)) {
  const file = ts.createSourceFile(path, fs.readFileSync(path, "utf8"), ts.ScriptTarget.Latest, true);
  (function visit(node) {
    if (isDefinition(node)) {
      const id = node.name ?? node.getChildren().find((c) => c.kind === ts.SyntaxKind.ConstructorKeyword);
      if (id) {
        const line = file.getLineAndCharacterOfPosition(id.getStart()).line + 1;
        console.log(JSON.stringify({ path, name: id.text ?? id.getText(), kind: ts.SyntaxKind[node.kind], line }));
      }
    }
    ts.forEachChild(node, visit);
  })(file);
}
