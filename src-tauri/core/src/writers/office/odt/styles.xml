<style:style style:name="Standard" style:family="paragraph">
  <style:paragraph-properties fo:margin-top="0pt" fo:margin-bottom="6pt" fo:line-height="118%" fo:orphans="2" fo:widows="2" style:tab-stop-distance="21pt" style:writing-mode="lr-tb"/>
  <style:text-properties fo:font-family="'Liberation Sans'" style:font-family-generic="swiss" fo:font-size="10.5pt" style:font-size-asian="10.5pt" style:font-size-complex="10.5pt"/>
</style:style>
<style:style style:name="Heading_20_1" style:family="paragraph" style:parent-style-name="Standard" style:display-name="Heading 1" style:default-outline-level="1">
  <style:paragraph-properties fo:keep-with-next="always" fo:margin-top="0pt" fo:margin-bottom="3pt"/>
  <style:text-properties fo:font-weight="bold" style:font-weight-asian="bold" style:font-weight-complex="bold" fo:font-size="19pt" style:font-size-asian="19pt" style:font-size-complex="19pt"/>
</style:style>
<style:style style:name="Heading_20_2" style:family="paragraph" style:parent-style-name="Standard" style:display-name="Heading 2" style:default-outline-level="2">
  <style:paragraph-properties fo:keep-with-next="always" fo:border-bottom="0.5pt solid #d0d4d9" fo:padding-bottom="2pt" fo:margin-top="16pt" fo:margin-bottom="6pt"/>
  <style:text-properties fo:font-weight="bold" style:font-weight-asian="bold" style:font-weight-complex="bold" fo:color="#0f6b5c" fo:font-size="12.5pt" style:font-size-asian="12.5pt" style:font-size-complex="12.5pt"/>
</style:style>
<style:style style:name="Heading_20_3" style:family="paragraph" style:parent-style-name="Standard" style:display-name="Heading 3" style:default-outline-level="3">
  <style:paragraph-properties fo:keep-with-next="always" fo:margin-top="10pt" fo:margin-bottom="4pt"/>
  <style:text-properties fo:font-weight="bold" style:font-weight-asian="bold" style:font-weight-complex="bold" fo:font-size="12.5pt" style:font-size-asian="12.5pt" style:font-size-complex="12.5pt"/>
</style:style>
<style:style style:name="Heading_20_4" style:family="paragraph" style:parent-style-name="Standard" style:display-name="Heading 4" style:default-outline-level="4">
  <style:paragraph-properties fo:keep-with-next="always" fo:margin-top="8pt" fo:margin-bottom="3pt"/>
  <style:text-properties fo:font-weight="bold" style:font-weight-asian="bold" style:font-weight-complex="bold" fo:font-size="11pt" style:font-size-asian="11pt" style:font-size-complex="11pt"/>
</style:style>
<style:style style:name="Heading_20_5" style:family="paragraph" style:parent-style-name="Standard" style:display-name="Heading 5" style:default-outline-level="5">
  <style:paragraph-properties fo:keep-with-next="always" fo:margin-top="8pt" fo:margin-bottom="3pt"/>
  <style:text-properties fo:font-weight="bold" style:font-weight-asian="bold" style:font-weight-complex="bold"/>
</style:style>
<style:style style:name="Heading_20_6" style:family="paragraph" style:parent-style-name="Standard" style:display-name="Heading 6" style:default-outline-level="6">
  <style:paragraph-properties fo:keep-with-next="always" fo:margin-top="8pt" fo:margin-bottom="3pt"/>
  <style:text-properties fo:font-weight="bold" style:font-weight-asian="bold" style:font-weight-complex="bold" fo:color="#5b636d"/>
</style:style>
<style:style style:name="Details" style:family="paragraph" style:parent-style-name="Standard">
  <style:paragraph-properties fo:keep-with-next="always"/>
  <style:text-properties fo:color="#5b636d" fo:font-size="8.5pt" style:font-size-asian="8.5pt" style:font-size-complex="8.5pt"/>
</style:style>
<style:style style:name="List" style:family="paragraph" style:parent-style-name="Standard">
  <style:paragraph-properties fo:margin-top="0pt" fo:margin-bottom="3.5pt"/>
</style:style>
<style:style style:name="Quotations" style:family="paragraph" style:parent-style-name="Standard">
  <style:paragraph-properties fo:margin-top="4pt" fo:margin-bottom="4pt"/>
  <style:text-properties fo:color="#5b636d"/>
</style:style>
<style:style style:name="Prompt" style:family="paragraph" style:parent-style-name="Standard">
  <style:paragraph-properties fo:background-color="#eaf2f0" fo:border="0.5pt solid #eaf2f0" fo:padding="4pt"/>
</style:style>
<style:style style:name="Label" style:family="paragraph" style:parent-style-name="Standard">
  <style:paragraph-properties fo:keep-with-next="always" fo:margin-top="3pt" fo:margin-bottom="2pt"/>
  <style:text-properties fo:color="#5b636d" fo:font-size="8pt" style:font-size-asian="8pt" style:font-size-complex="8pt"/>
</style:style>
<style:style style:name="Code" style:family="paragraph" style:parent-style-name="Standard">
  <style:paragraph-properties fo:background-color="#f3f4f6" fo:border="0.5pt solid #f3f4f6" fo:padding="4pt" fo:line-height="100%" fo:margin-top="0pt" fo:margin-bottom="8pt"/>
  <style:text-properties fo:font-family="'Liberation Mono'" style:font-family-generic="modern" style:font-pitch="fixed" fo:language="zxx" fo:country="none" fo:font-size="8.5pt" style:font-size-asian="8.5pt" style:font-size-complex="8.5pt"/>
</style:style>
<style:style style:name="Formula" style:family="paragraph" style:parent-style-name="Standard">
  <style:paragraph-properties fo:margin-top="3pt" fo:margin-bottom="6pt" fo:text-align="center"/>
</style:style>
<style:style style:name="Cell" style:family="paragraph" style:parent-style-name="Standard">
  <style:paragraph-properties fo:margin-top="0pt" fo:margin-bottom="0pt" fo:line-height="100%"/>
  <style:text-properties fo:font-size="9.5pt" style:font-size-asian="9.5pt" style:font-size-complex="9.5pt"/>
</style:style>
<style:style style:name="HeadCell" style:family="paragraph" style:parent-style-name="Standard">
  <style:paragraph-properties fo:margin-top="0pt" fo:margin-bottom="0pt" fo:line-height="100%"/>
  <style:text-properties fo:font-weight="bold" style:font-weight-asian="bold" style:font-weight-complex="bold" fo:font-size="9.5pt" style:font-size-asian="9.5pt" style:font-size-complex="9.5pt"/>
</style:style>
<style:style style:name="SmallCell" style:family="paragraph" style:parent-style-name="Cell">
  <style:text-properties fo:font-size="7pt" style:font-size-asian="7pt" style:font-size-complex="7pt"/>
</style:style>
<style:style style:name="SmallHeadCell" style:family="paragraph" style:parent-style-name="HeadCell">
  <style:text-properties fo:font-size="7pt" style:font-size-asian="7pt" style:font-size-complex="7pt"/>
</style:style>
<style:style style:name="Caption" style:family="paragraph" style:parent-style-name="Standard">
  <style:text-properties fo:color="#5b636d" fo:font-size="8.5pt" style:font-size-asian="8.5pt" style:font-size-complex="8.5pt"/>
</style:style>
<style:style style:name="Footnote" style:family="paragraph" style:parent-style-name="Standard">
  <style:paragraph-properties fo:margin-top="0pt" fo:margin-bottom="2pt" fo:line-height="100%" fo:margin-left="12pt" fo:text-indent="-12pt"/>
  <style:text-properties fo:font-size="8.5pt" style:font-size-asian="8.5pt" style:font-size-complex="8.5pt"/>
</style:style>
<style:style style:name="Rule" style:family="paragraph" style:parent-style-name="Standard">
  <style:paragraph-properties fo:border-bottom="0.5pt solid #d0d4d9" fo:padding-bottom="2pt" fo:margin-top="0pt" fo:margin-bottom="8pt"/>
  <style:text-properties fo:font-size="4pt" style:font-size-asian="4pt" style:font-size-complex="4pt"/>
</style:style>
<style:style style:name="Gap" style:family="paragraph" style:parent-style-name="Standard">
  <style:paragraph-properties fo:margin-top="0pt" fo:margin-bottom="0pt" fo:line-height="7pt"/>
  <style:text-properties fo:font-size="4pt" style:font-size-asian="4pt" style:font-size-complex="4pt"/>
</style:style>
<style:style style:name="Header" style:family="paragraph" style:parent-style-name="Standard">
  <style:paragraph-properties fo:margin-top="0pt" fo:margin-bottom="0pt"/>
  <style:text-properties fo:color="#5b636d" fo:font-size="8pt" style:font-size-asian="8pt" style:font-size-complex="8pt"/>
</style:style>
<style:style style:name="Footer" style:family="paragraph" style:parent-style-name="Standard">
  <style:paragraph-properties fo:margin-top="0pt" fo:margin-bottom="0pt" fo:text-align="center"/>
  <style:text-properties fo:color="#5b636d" fo:font-size="8pt" style:font-size-asian="8pt" style:font-size-complex="8pt"/>
</style:style>
<style:style style:name="Strong" style:family="text">
  <style:text-properties fo:font-weight="bold" style:font-weight-asian="bold" style:font-weight-complex="bold"/>
</style:style>
<style:style style:name="Emphasis" style:family="text">
  <style:text-properties fo:font-style="italic" style:font-style-asian="italic" style:font-style-complex="italic"/>
</style:style>
<style:style style:name="Struck" style:family="text">
  <style:text-properties style:text-line-through-style="solid"/>
</style:style>
<style:style style:name="Sub" style:family="text">
  <style:text-properties style:text-position="sub 65%"/>
</style:style>
<style:style style:name="Super" style:family="text">
  <style:text-properties style:text-position="super 65%"/>
</style:style>
<style:style style:name="InlineCode" style:family="text">
  <style:text-properties fo:font-family="'Liberation Mono'" style:font-family-generic="modern" style:font-pitch="fixed" fo:language="zxx" fo:country="none"  fo:background-color="#f3f4f6"/>
</style:style>
<style:style style:name="Link" style:family="text">
  <style:text-properties fo:color="#0f6b5c" style:text-underline-style="solid"/>
</style:style>
<style:style style:name="Formula" style:family="graphic">
  <style:graphic-properties text:anchor-type="as-char" style:vertical-pos="middle" style:vertical-rel="text" fo:margin-left="0pt" fo:margin-right="0pt"/>
</style:style>
<text:outline-style style:name="Outline">
  <text:outline-level-style text:level="1" style:num-format=""/>
  <text:outline-level-style text:level="2" style:num-format=""/>
  <text:outline-level-style text:level="3" style:num-format=""/>
  <text:outline-level-style text:level="4" style:num-format=""/>
  <text:outline-level-style text:level="5" style:num-format=""/>
  <text:outline-level-style text:level="6" style:num-format=""/>
</text:outline-style>
