const CREDENTIAL_FILES = [
  /(^|\/)\.env(rc)?([._*-][^/]*)?$/,
  /[^/]\.(env|pem|key|p12|pfx|p8|ppk|jks|keystore|tfstate)$/,
  /(^|\/)id_(rsa|dsa|ecdsa|ed25519)(_\w+)?$/,
  /(^|\/)([._]netrc|\.(npmrc|pypirc|pgpass|htpasswd|git-credentials|vault-token|dev\.vars))$/,
  /(^|\/)(\.?credentials|secrets?|service[-_]account)\.(json|ya?ml|toml)$/,
  /(^|\/)\.(ssh|gnupg|aws)(\/|$)/,
  /(^|\/)(\.kube\/config|\.docker\/config\.json|gh\/hosts\.yml)$/,
];

const LOOKALIKES = [
  /[._-](example|sample|template|dist|pub)$/,
  /(^|\/)(example|sample|process|import\.meta)\.env$/,
];

export function isCredentialFile(path: string): boolean {
  const lowerCase = path.toLowerCase();
  const matches = (pattern: RegExp): boolean => pattern.test(lowerCase);
  return CREDENTIAL_FILES.some(matches) && !LOOKALIKES.some(matches);
}

/** A quick and generous test, which spares most commands the parser. */
export function mayNameCredentialFile(commandLine: string): boolean {
  const words = commandLine.replace(/\\\n|["'\\]/g, '').split(/[\s;&|<>()`=:@,{}$]+/);
  return words.some(isCredentialFile);
}
