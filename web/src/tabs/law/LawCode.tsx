import type { Emitted } from "../../engine/protocol";
import { useWords } from "../../text/words";
import { Listing } from "../../ui/Code";
import { FaultNote } from "../../ui/FaultNote";
import { EXTENSIONS, LanguageChoice } from "../LanguageChoice";
import type { TabProps } from "../props";

export function LawCode({ emitted, ...props }: TabProps & { emitted: Emitted }) {
  const words = useWords();
  const { language } = props.work;
  const written = emitted[language];
  return (
    <>
      <div class="heading">
        <h3>{words.code}</h3>
        <LanguageChoice {...props} />
      </div>
      {"code" in written ? (
        <Listing label={words.code} text={written.code} file={`law.${EXTENSIONS[language]}`} />
      ) : (
        <FaultNote fault={written.fault} />
      )}
    </>
  );
}
