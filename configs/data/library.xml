<?xml version="1.0" encoding="UTF-8"?>
<library>
  <shelf topic="Rivers">
    <book year="1998">
      <title>Bridges of the <i>Upper</i> Valley</title>
      <author>Inés Marín</author>
    </book>
    <book year="2011">
      <title>Fords and Ferries</title>
      <author>Tom Okafor</author>
      <review>Marín calls it the best book on crossings without bridges.</review>
    </book>
  </shelf>
  <shelf topic="Mills">
    <book year="2011">
      <title>Water and Flour</title>
      <author>Inés Marín</author>
    </book>
  </shelf>
</library>
