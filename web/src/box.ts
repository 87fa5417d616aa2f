/** The answer box of a question. It reads and writes a line of code, as the editor would. */

export class Box {
  private readonly inputs: HTMLInputElement[];

  constructor(
    parent: HTMLElement,
    private readonly name: string,
    private readonly stub: string,
    on: { edit(): void; submit(): void },
  ) {
    this.inputs = [...parent.querySelectorAll("input")];
    parent.oninput = on.edit;
    parent.onchange = ({ target }) => (target as HTMLInputElement).type === "radio" && on.submit();
    parent.onkeydown = ({ key }) => key === "Enter" && on.submit();
  }

  get code(): string {
    const given = this.inputs.find((input) => input.type !== "radio" || input.checked)?.value;
    return given ? `${this.name} = ${JSON.stringify(given)}` : this.stub;
  }

  load(code: string): void {
    let given = "";
    try {
      given = String(JSON.parse(code.slice(`${this.name} = `.length)));
    } catch {} // the starting code
    for (const input of this.inputs) {
      if (input.type === "radio") input.checked = input.value === given;
      else if (input.value !== given) input.value = given;
    }
  }

  replace(code: string): void {
    this.load(code);
  }
}
