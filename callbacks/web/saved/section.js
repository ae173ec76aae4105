// Runs once in the list of saved chats. A file travels inside an event, with no upload route.
function pickFile(mostBytes) {
  const picker = Object.assign(document.createElement("input"), { type: "file", accept: ".json" });
  picker.onchange = () => {
    const reader = new FileReader();
    reader.onloadend = () => trigger("upload", { value: reader.result?.split("base64,")[1] });
    // One byte too many is enough for the server to refuse it.
    reader.readAsDataURL(picker.files[0].slice(0, mostBytes + 1));
  };
  picker.click();
}

element.addEventListener("click", ({ target: { dataset } }) => {
  if (dataset.most) pickFile(Number(dataset.most));
  if (dataset.delete && confirm(dataset.confirm)) trigger("delete", { value: dataset.delete });
});
