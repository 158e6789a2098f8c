/** The build takes a spec in as its text. */
declare module "*.toml" {
  const text: string;
  export default text;
}
