"""Office Open XML: Word's DOCX and Excel's XLSX."""
